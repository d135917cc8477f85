-- The binnings with strangers that are worth a word, each with names from both sides.

WITH earlier AS (
    SELECT sample_id, min(contig, 200) AS known
    FROM known
    WHERE sample_id IN (SELECT sample_id FROM tally WHERE n_known < n_rows)
    GROUP BY sample_id
),

-- In a new sample without a truth, the runs can only be held against each other.
peer AS (
    SELECT sample_id, binning_id, min(contig, 200) AS names, bool_or(n_runs > 1) AS shares
    FROM (
        SELECT *, count(DISTINCT binning_id) OVER (PARTITION BY sample_id, contig) AS n_runs
        FROM stranger
        WHERE $is_run AND sample_id NOT IN (SELECT sample_id FROM earlier)
    )
    GROUP BY sample_id, binning_id
),

loner AS (
    SELECT peer.binning_id, arg_min(other.names, (NOT other.shares, other.binning_id)) AS known
    FROM peer
    JOIN peer AS other ON other.sample_id = peer.sample_id AND other.binning_id != peer.binning_id
    WHERE NOT peer.shares AND (other.shares OR other.binning_id < peer.binning_id)
    GROUP BY peer.binning_id
),

suspect AS (
    SELECT binning_id, n_rows, n_known, coalesce(earlier.known, loner.known) AS known
    FROM tally
    LEFT JOIN earlier USING (sample_id)
    LEFT JOIN loner USING (binning_id)
    WHERE n_known < n_rows AND coalesce(earlier.known, loner.known) IS NOT NULL AND (
        n_known = 0
        OR ($is_run AND sample_id IN (SELECT sample_id FROM _store.binning WHERE role = 'truth'))
    )
)

SELECT binning_id, n_rows, n_rows - n_known, names, known
FROM suspect
JOIN (
    SELECT binning_id, min_by(contig, position, 200) AS names
    FROM stranger
    SEMI JOIN suspect USING (binning_id)
    GROUP BY binning_id
) USING (binning_id)
ORDER BY binning_id;

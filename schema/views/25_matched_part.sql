CREATE OR REPLACE VIEW _store.matched_part AS
-- Every step carries the names, so that a filter on them reaches the memberships.
WITH pair AS NOT MATERIALIZED (
    SELECT
        a.dataset, a.sample, a.run, CASE WHEN b.role = 'run' THEN b.run END AS other_run, scoring,
        binning_a, binning_b, alpha, min_length, divisor, proven
    FROM _store.comparison
    JOIN _store.named_binning AS a ON a.binning_id = binning_a
    JOIN _store.binning AS b ON b.binning_id = binning_b
    JOIN main.scorings USING (dataset, scoring)
),

placed AS (
    SELECT pair.*, contig_id, a.bin_id AS bin_a, b.bin_id AS bin_b, a.copies
    FROM pair
    JOIN _store.membership AS a ON a.binning_id = binning_a
    ANTI JOIN _store.repeat_copy USING (scoring, binning_a, binning_b, contig_id)
    LEFT JOIN (SELECT binning_id AS binning_b, * FROM _store.membership) AS b USING (binning_b, contig_id)
    UNION ALL
    SELECT pair.*, contig_id, NULL, bin_id, copies
    FROM pair
    JOIN _store.membership ON binning_id = binning_b
    ANTI JOIN (SELECT binning_id AS binning_a, contig_id FROM _store.membership) USING (binning_a, contig_id)
    UNION ALL
    SELECT pair.*, contig_id, bin_a, bin_b, 1
    FROM pair
    JOIN _store.repeat_copy USING (scoring, binning_a, binning_b)
),

-- What two bins share is one part. A contig without a match is a part of its own.
part AS (
    SELECT
        placed.* EXCLUDE (contig_id, copies, min_length),
        CASE WHEN bin_a IS NULL OR bin_b IS NULL THEN contig_id END AS loner,
        list(contig) AS contigs,
        sum(copies) AS n_copies,
        sum(copies * coalesce(length, 1))::BIGINT AS size
    FROM placed
    JOIN _store.contig USING (contig_id)
    WHERE length >= min_length OR length IS NULL
    GROUP BY ALL
),

charged AS (
    SELECT *, CASE
        WHEN bin_b IS NULL THEN ['extra']
        WHEN bin_a IS NULL THEN ['missing']
        -- The largest part of a bin stays in place for free.
        ELSE [
            CASE WHEN row_number() OVER in_a > 1 THEN 'split' END,
            CASE WHEN row_number() OVER in_b > 1 THEN 'join' END
        ]
    END AS errors
    FROM part
    WINDOW
        in_a AS (PARTITION BY dataset, sample, run, other_run, scoring, bin_a, loner ORDER BY size DESC, bin_b),
        in_b AS (PARTITION BY dataset, sample, run, other_run, scoring, bin_b, loner ORDER BY size DESC, bin_a)
)

SELECT
    dataset, sample, run, other_run, scoring, errors, a.bin, b.bin AS other_bin,
    list_sort(list_distinct(contigs)) AS contigs,
    CASE WHEN divisor IS NOT NULL THEN size END AS size_bp,
    CASE
        WHEN loner IS NULL THEN pow(size, alpha)
        ELSE n_copies * pow(size / n_copies, alpha)
    END / divisor AS cost,
    proven
FROM charged
LEFT JOIN _store.bin AS a ON a.binning_id = binning_a AND a.bin_id = bin_a
LEFT JOIN _store.bin AS b ON b.binning_id = binning_b AND b.bin_id = bin_b;

COMMENT ON VIEW _store.matched_part IS 'One row per part that two bins share under the best matching, or contig without a match.';
COMMENT ON COLUMN _store.matched_part.errors IS 'What the part is charged as; only NULLs if it is in place.';
COMMENT ON COLUMN _store.matched_part.other_run IS 'The run that comes later by name, as in comparisons; NULL for the truth.';
COMMENT ON COLUMN _store.matched_part.bin IS 'The run''s bin that holds the contigs; NULL if they are missing.';
COMMENT ON COLUMN _store.matched_part.other_bin IS 'The true plasmid, or the other run''s bin, that holds them; NULL if they are extra.';
COMMENT ON COLUMN _store.matched_part.contigs IS 'The contigs of the part, or the one that is extra or missing.';
COMMENT ON COLUMN _store.matched_part.size_bp IS 'Base pairs of all their copies.';
COMMENT ON COLUMN _store.matched_part.cost IS 'What each of its errors adds to the dissimilarity.';

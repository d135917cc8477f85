CREATE OR REPLACE VIEW mag_groups AS
WITH RECURSIVE good AS MATERIALIZED (
    SELECT
        -- Of two versions of a genome, the better has the lower number.
        row_number() OVER (ORDER BY estimated_quality, quality_score DESC, run, bin, sample_id, scoring) AS mag,
        dataset, sample, assembly, scoring, sample_id, binning_id, run, entry, bin, matched_by, drep_cluster,
        estimated_quality, estimated_completeness, estimated_contamination, quality_score
    FROM _store.rated_bin
    JOIN _store.named_binning USING (binning_id)
    JOIN (FROM _store.mag_basis WHERE matched_by IS NOT NULL) USING (sample_id)
    LEFT JOIN (SELECT binning_id, bin, drep_cluster FROM _store.bin_estimate WHERE program = 'drep')
        USING (binning_id, bin)
    WHERE estimated_quality != 'low'
        AND CASE matched_by WHEN 'overlap' THEN has_memberships ELSE drep_cluster IS NOT NULL END
),

-- Contigs that lie in the same MAGs are taken together, which leaves few pairs to count.
piece AS MATERIALIZED (
    SELECT piece_id, unnest(mags) AS mag, n_seq, n_bp
    FROM (
        SELECT
            row_number() OVER () AS piece_id, mags, count(*) AS n_seq,
            CASE WHEN count(length) = count(*) THEN sum(length) END AS n_bp
        FROM (
            SELECT contig_id, list_sort(list(mag)) AS mags
            FROM good
            JOIN _store.bin USING (binning_id, bin)
            JOIN _store.membership USING (binning_id, bin_id)
            WHERE matched_by = 'overlap'
            GROUP BY scoring, contig_id
        )
        JOIN _store.contig USING (contig_id)
        GROUP BY mags
    )
),

size AS (
    SELECT mag, sum(n_seq) AS size_seq, CASE WHEN count(n_bp) = count(*) THEN sum(n_bp) END AS size_bp
    FROM piece
    GROUP BY mag
),

better AS MATERIALIZED (
    SELECT mag, min(other) AS better_mag
    FROM (
        SELECT own.mag, other.mag AS other, sum(own.n_seq) AS shared_seq, sum(own.n_bp) AS shared_bp
        FROM piece AS own
        JOIN piece AS other ON own.piece_id = other.piece_id AND other.mag < own.mag
        GROUP BY ALL
    )
    JOIN size AS a USING (mag)
    JOIN (SELECT mag AS other, size_seq, size_bp FROM size) AS b USING (other)
    WHERE CASE
        WHEN a.size_bp + b.size_bp IS NULL THEN 2 * shared_seq > least(a.size_seq, b.size_seq)
        ELSE 2 * shared_bp > least(a.size_bp, b.size_bp)
    END
    GROUP BY mag

    UNION ALL

    SELECT mag, min(mag) OVER (PARTITION BY scoring, sample_id, drep_cluster) AS best
    FROM good
    WHERE matched_by = 'drep'
    QUALIFY best < mag
),

member AS (
    SELECT mag, mag AS best FROM good ANTI JOIN better USING (mag)
    UNION ALL
    SELECT better.mag, best FROM better JOIN member ON member.mag = better_mag
)

SELECT
    dataset, sample, assembly, scoring,
    dense_rank() OVER (PARTITION BY scoring, sample_id ORDER BY best) AS mag_group,
    run, entry, bin, mag = best AS is_best, count(DISTINCT run) OVER (PARTITION BY best) AS n_runs,
    estimated_quality, estimated_completeness, estimated_contamination, quality_score, species, matched_by
FROM member
JOIN good USING (mag)
LEFT JOIN _store.classified_bin USING (binning_id, bin);

COMMENT ON VIEW mag_groups IS 'One row per scoring and MAG of medium quality or better, grouped with the other runs'' versions of the same genome. A MAG joins the best MAG with which it shares over half of the smaller one.';
COMMENT ON COLUMN mag_groups.mag_group IS 'Number of the group in its sample, from 1 for the best.';
COMMENT ON COLUMN mag_groups.is_best IS 'This is the group''s best version: of high quality if any is, and then with the highest quality_score.';
COMMENT ON COLUMN mag_groups.n_runs IS 'Runs that have a MAG in the group. 1 marks a find of one run alone.';
COMMENT ON COLUMN mag_groups.matched_by IS 'overlap, of the contigs; or drep, the clusters of dRep, where the runs have no memberships or are more than 300.';

CREATE OR REPLACE VIEW _store.matched_contig AS
-- Nothing here adds up over contigs, and every branch carries the names. So a LIMIT ends the work
-- early, and a filter on a name reaches the memberships.
--
-- DuckDB holds in memory the side of a join that it expects to be smaller. The LEFT JOINs in `pair`
-- keep it from underestimating the pairs, and an IN always holds its subquery.
WITH pair AS NOT MATERIALIZED (
    SELECT
        dataset, sample, assembly, a.run, entry, CASE WHEN b.role = 'run' THEN b.run END AS other_run,
        scoring, binning_a, binning_b, alpha, min_length, divisor, proven
    FROM _store.comparison
    LEFT JOIN _store.named_binning AS a ON a.binning_id = binning_a
    LEFT JOIN _store.binning AS b ON b.binning_id = binning_b
    LEFT JOIN main.scorings USING (dataset, scoring)
),

placed AS (
    SELECT pair.*, contig, length, a.bin_id AS bin_a, b.bin_id AS bin_b, a.copies
    FROM pair
    JOIN _store.membership AS a ON a.binning_id = binning_a
    JOIN _store.contig USING (contig_id)
    LEFT JOIN (SELECT binning_id AS binning_b, * FROM _store.membership) AS b USING (binning_b, contig_id)
    WHERE b.bin_id IS NULL OR (scoring, binning_a, binning_b, contig_id) NOT IN (
        SELECT scoring, binning_a, binning_b, contig_id FROM _store.repeat_copy
    )
    UNION ALL
    SELECT pair.*, contig, length, NULL, bin_id, copies
    FROM pair
    JOIN _store.membership ON binning_id = binning_b
    JOIN _store.contig USING (contig_id)
    ANTI JOIN (SELECT binning_id AS binning_a, contig_id FROM _store.membership) USING (binning_a, contig_id)
    UNION ALL
    SELECT pair.*, contig, length, bin_a, bin_b, copies
    FROM pair
    JOIN (SELECT *, count(*) AS copies FROM _store.repeat_copy GROUP BY ALL) USING (scoring, binning_a, binning_b)
    JOIN _store.contig USING (contig_id)
),

judged AS (
    SELECT
        *,
        (scoring, binning_a, binning_b, coalesce(bin_a, -1), coalesce(bin_b, -1)) IN (
            SELECT scoring, binning_a, binning_b, bin_a, bin_b FROM _store.largest_part WHERE leads_a
        ) AS leads_a,
        (scoring, binning_a, binning_b, coalesce(bin_a, -1), coalesce(bin_b, -1)) IN (
            SELECT scoring, binning_a, binning_b, bin_a, bin_b FROM _store.largest_part WHERE leads_b
        ) AS leads_b
    FROM placed
    WHERE coalesce(length >= min_length, true)
)

SELECT
    dataset, sample, assembly, run, entry, other_run, scoring, contig, length, copies,
    a.bin, b.bin AS other_bin,
    CASE
        WHEN bin_b IS NULL THEN 'extra'
        WHEN bin_a IS NULL THEN 'missing'
        WHEN NOT (leads_a OR leads_b) THEN 'split, join'
        WHEN NOT leads_a THEN 'split'
        WHEN NOT leads_b THEN 'join'
    END AS reason,
    alpha, divisor, proven
FROM judged
LEFT JOIN _store.bin AS a ON a.binning_id = binning_a AND a.bin_id = bin_a
LEFT JOIN _store.bin AS b ON b.binning_id = binning_b AND b.bin_id = bin_b;

COMMENT ON VIEW _store.matched_contig IS 'One row per compared pair, contig and the two bins that hold it under the best matching.';
COMMENT ON COLUMN _store.matched_contig.other_run IS 'The run that comes later by name, as in comparisons; NULL for the truth.';
COMMENT ON COLUMN _store.matched_contig.copies IS 'How many copies of the contig these two bins hold together, or the one holds alone.';
COMMENT ON COLUMN _store.matched_contig.bin IS 'The run''s bin that holds the contig; NULL if it is missing.';
COMMENT ON COLUMN _store.matched_contig.other_bin IS 'The true plasmid, or the other run''s bin, that holds it; NULL if it is extra.';
COMMENT ON COLUMN _store.matched_contig.reason IS 'The errors that it is part of; NULL if it is in place.';

CREATE OR REPLACE VIEW _store.matched_part AS
-- What two bins share is one part. A contig without a match is a part of its own.
WITH part AS (
    SELECT
        * EXCLUDE (contig, length, copies),
        CASE WHEN bin IS NULL OR other_bin IS NULL THEN contig END AS unmatched_contig,
        list(contig) AS contigs,
        sum(copies) AS n_copies,
        sum(copies * coalesce(length, 1))::BIGINT AS size
    FROM _store.matched_contig
    GROUP BY ALL
)

SELECT
    dataset, sample, assembly, run, entry, other_run, scoring, reason,
    coalesce(string_split(reason, ', '), []) AS errors, bin, other_bin,
    list_sort(contigs) AS contigs,
    CASE WHEN divisor IS NOT NULL THEN size END AS size_bp,
    CASE
        WHEN unmatched_contig IS NULL THEN pow(size, alpha)
        ELSE n_copies * pow(size / n_copies, alpha)
    END / divisor AS cost,
    proven
FROM part;

COMMENT ON VIEW _store.matched_part IS 'One row per part that two bins share under the best matching, or contig without a match.';
COMMENT ON COLUMN _store.matched_part.reason IS 'What the part is charged as, in words; NULL if it is in place.';
COMMENT ON COLUMN _store.matched_part.errors IS 'The same as a list, which is empty if it is in place.';
COMMENT ON COLUMN _store.matched_part.other_run IS 'The run that comes later by name, as in comparisons; NULL for the truth.';
COMMENT ON COLUMN _store.matched_part.bin IS 'The run''s bin that holds the contigs; NULL if they are missing.';
COMMENT ON COLUMN _store.matched_part.other_bin IS 'The true plasmid, or the other run''s bin, that holds them; NULL if they are extra.';
COMMENT ON COLUMN _store.matched_part.contigs IS 'The contigs of the part, or the one that is extra or missing.';
COMMENT ON COLUMN _store.matched_part.size_bp IS 'Base pairs of all their copies.';
COMMENT ON COLUMN _store.matched_part.cost IS 'What each of its errors adds to the dissimilarity.';

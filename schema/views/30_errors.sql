CREATE OR REPLACE VIEW errors AS
SELECT
    dataset, sample, assembly, run, entry, other_run, scoring, unnest(errors) AS error,
    bin, other_bin, contigs, size_bp, cost, proven
FROM _store.matched_part
WHERE reason IS NOT NULL;

COMMENT ON VIEW errors IS 'One row per error behind a dissimilarity, against the truth or another run. The costs of a pair add up to its dissimilarity.';
COMMENT ON COLUMN errors.other_run IS 'The run that comes later by name, as in comparisons; NULL for the truth.';
COMMENT ON COLUMN errors.error IS 'split (off bin), join (to other_bin), extra (in bin) or missing (from other_bin).';
COMMENT ON COLUMN errors.bin IS 'The run''s bin that holds the contigs; NULL if they are missing.';
COMMENT ON COLUMN errors.other_bin IS 'The true plasmid, or the other run''s bin, that holds them; NULL if they are extra.';
COMMENT ON COLUMN errors.contigs IS 'The part that is split off or joined, or the one contig that is extra or missing.';
COMMENT ON COLUMN errors.size_bp IS 'Base pairs of all their copies.';
COMMENT ON COLUMN errors.cost IS 'What the error adds to the dissimilarity.';

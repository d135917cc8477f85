CREATE OR REPLACE VIEW disagreements AS
SELECT
    dataset, sample, assembly, run AS run_a, other_run AS run_b, scoring, contig,
    bin AS bin_a, other_bin AS bin_b, reason
FROM _store.matched_contig
-- As two tests, the first would be applied early and make DuckDB underestimate the pairs.
WHERE other_run || reason IS NOT NULL;

COMMENT ON VIEW disagreements IS 'One row per contig and pair of bins on which two compared runs disagree.';
COMMENT ON COLUMN disagreements.run_a IS 'The run that comes first by name.';
COMMENT ON COLUMN disagreements.run_b IS 'The other run.';
COMMENT ON COLUMN disagreements.bin_a IS 'Its bin in run_a; NULL if only run_b has this copy.';
COMMENT ON COLUMN disagreements.bin_b IS 'Its bin in run_b; NULL if only run_a has this copy.';
COMMENT ON COLUMN disagreements.reason IS 'The errors that it is part of: extra, missing, split, join, or the last two.';

CREATE OR REPLACE VIEW comparisons AS
SELECT
    a.dataset, a.sample, a.assembly, a.run AS run_a, b.run AS run_b,
    a.entry AS entry_a, b.entry AS entry_b, scoring,
    comparison.* EXCLUDE (scoring, binning_a, binning_b, divisor, is_outdated)
FROM _store.comparison
JOIN _store.named_binning AS a ON a.binning_id = binning_a
JOIN _store.named_binning AS b ON b.binning_id = binning_b
WHERE b.role = 'run'
ORDER BY a.dataset, a.sample, a.assembly, run_a, run_b, scoring;

COMMENT ON VIEW comparisons IS 'One row per pair of runs of a sample''s assembly and scoring, filled by `binstore compare`. What needs an unknown length is NULL.';
COMMENT ON COLUMN comparisons.run_a IS 'The run that comes first by name.';
COMMENT ON COLUMN comparisons.run_b IS 'The other run.';
COMMENT ON COLUMN comparisons.entry_a IS 'run_a as the leaderboard names it: after its assembly, if that has a name.';
COMMENT ON COLUMN comparisons.entry_b IS 'The same for run_b.';
COMMENT ON COLUMN comparisons.splits IS 'Cost of splitting the bins of run_a where run_b divides them.';
COMMENT ON COLUMN comparisons.joins IS 'Cost of joining those parts into the bins of run_b.';
COMMENT ON COLUMN comparisons.extra IS 'Cost of the contig copies that only run_a has.';
COMMENT ON COLUMN comparisons.missing IS 'Cost of the contig copies that only run_b has.';
COMMENT ON COLUMN comparisons.ari_bp IS 'Adjusted Rand index of the bp that both runs bin. Genome datasets only.';
COMMENT ON COLUMN comparisons.ari_seq IS 'Adjusted Rand index of the contigs that both runs bin. Genome datasets only.';
COMMENT ON COLUMN comparisons.nmi_bp IS 'Normalised mutual information of the bp that both runs bin. Genome datasets only.';
COMMENT ON COLUMN comparisons.nmi_seq IS 'Normalised mutual information of the contigs that both runs bin. Genome datasets only.';

CREATE OR REPLACE VIEW taxa AS
SELECT
    dataset, sample, assembly, run, entry, scoring, rank, depth, taxid, name,
    correct_bp / nullif(assigned_bp, 0) AS purity_bp,
    correct_bp / nullif(true_bp, 0) AS completeness_bp,
    correct_seq / nullif(assigned_seq, 0) AS purity_seq,
    correct_seq / nullif(true_seq, 0) AS completeness_seq,
    true_seq, true_bp, assigned_seq, assigned_bp, correct_seq, correct_bp, dropped
FROM _store.taxon_match
JOIN _store.named_binning USING (binning_id);

COMMENT ON VIEW taxa IS 'One row per run of a taxon dataset, sample, scoring, and taxon that is true or assigned.';
COMMENT ON COLUMN taxa.rank IS 'The taxonomic rank.';
COMMENT ON COLUMN taxa.purity_bp IS 'correct_bp over assigned_bp; NULL if the run lacks the taxon.';
COMMENT ON COLUMN taxa.completeness_bp IS 'correct_bp over true_bp; NULL if the truth lacks the taxon.';
COMMENT ON COLUMN taxa.purity_seq IS 'correct_seq over assigned_seq.';
COMMENT ON COLUMN taxa.completeness_seq IS 'correct_seq over true_seq.';

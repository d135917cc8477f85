CREATE OR REPLACE VIEW _store.mag_basis AS
-- Overlaps take time by the square of the runs. dRep's clusters are comparable only within one report.
SELECT
    sample_id, count(DISTINCT binning_id) FILTER (has_memberships) AS n_binned,
    CASE
        WHEN n_binned BETWEEN 2 AND 300 THEN 'overlap'
        WHEN count(DISTINCT report.source_sha256) FILTER (program = 'drep') = 1 THEN 'drep'
    END AS matched_by
FROM _store.binning
JOIN _store.bin_report AS report USING (binning_id)
GROUP BY sample_id;

COMMENT ON VIEW _store.mag_basis IS 'One row per sample with reports, and how the MAGs of its runs can be matched.';
COMMENT ON COLUMN _store.mag_basis.n_binned IS 'Runs that have both memberships and a report.';
COMMENT ON COLUMN _store.mag_basis.matched_by IS 'As in mag_groups; NULL if they cannot be.';

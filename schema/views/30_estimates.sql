CREATE OR REPLACE VIEW estimates AS
WITH side_by_side AS (
    SELECT
        binning_id, bin,
        max(estimated_completeness) FILTER (program = 'checkm2') AS checkm2_completeness,
        max(estimated_contamination) FILTER (program = 'checkm2') AS checkm2_contamination,
        max(estimated_completeness) FILTER (program = 'checkm') AS checkm_completeness,
        max(estimated_contamination) FILTER (program = 'checkm') AS checkm_contamination,
        max(estimated_completeness) FILTER (program = 'busco') AS busco_complete,
        max(estimated_contamination) FILTER (program = 'busco') AS busco_duplicated,
        max(estimated_completeness) FILTER (program = 'other') AS other_completeness,
        max(estimated_contamination) FILTER (program = 'other') AS other_contamination,
        max(gunc_pass) AS gunc_pass, max(clade_separation) AS clade_separation,
        max(gtdb_lineage) AS gtdb_lineage, max(drep_cluster) AS drep_cluster
    FROM _store.bin_estimate
    GROUP BY binning_id, bin
)

SELECT dataset, sample, assembly, run, entry, side_by_side.* EXCLUDE (binning_id)
FROM side_by_side
JOIN _store.named_binning USING (binning_id);

COMMENT ON VIEW estimates IS 'One row per bin in any report, with what each program says about it side by side.';
COMMENT ON COLUMN estimates.checkm2_completeness IS 'Completeness as CheckM2 estimates it, 0 to 1.';
COMMENT ON COLUMN estimates.checkm2_contamination IS 'Contamination as CheckM2 estimates it, as a fraction.';
COMMENT ON COLUMN estimates.checkm_completeness IS 'Completeness as CheckM estimates it, 0 to 1.';
COMMENT ON COLUMN estimates.checkm_contamination IS 'Contamination as CheckM estimates it, as a fraction.';
COMMENT ON COLUMN estimates.busco_complete IS 'Share of BUSCO''s marker genes that are complete, 0 to 1.';
COMMENT ON COLUMN estimates.busco_duplicated IS 'Share of BUSCO''s marker genes that are duplicated, 0 to 1.';
COMMENT ON COLUMN estimates.other_completeness IS 'Estimated completeness from a table that does not tell its program.';
COMMENT ON COLUMN estimates.other_contamination IS 'Estimated contamination from such a table.';

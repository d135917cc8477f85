-- What other programs report about bins, and the counts of good MAGs that follow from it.
-- Rows name their bin, since a run may be known by its reports alone.

CREATE TABLE _store.bin_report (
    binning_id INTEGER NOT NULL,
    program VARCHAR NOT NULL,
    source_path VARCHAR,
    source_sha256 VARCHAR
);
COMMENT ON TABLE _store.bin_report IS 'One row per run, program and file that reports on the run''s bins.';
COMMENT ON COLUMN _store.bin_report.program IS 'What made the report: checkm2, checkm, busco, gunc, gtdbtk or drep, or other for estimates of unknown origin.';

CREATE TABLE _store.bin_estimate (
    binning_id INTEGER NOT NULL USING COMPRESSION rle,
    program VARCHAR NOT NULL,
    bin VARCHAR NOT NULL,
    estimated_completeness DOUBLE,
    estimated_contamination DOUBLE,
    reported_bp BIGINT,
    reported_seq BIGINT,
    n50 BIGINT,
    gunc_pass BOOLEAN,
    clade_separation DOUBLE,
    gtdb_lineage VARCHAR,
    drep_cluster VARCHAR,
    is_unbinned BOOLEAN NOT NULL DEFAULT false
);
COMMENT ON TABLE _store.bin_estimate IS 'One row per bin and program that reports on it. Each program fills its own columns.';
COMMENT ON COLUMN _store.bin_estimate.estimated_completeness IS 'Estimated completeness, 0 to 1.';
COMMENT ON COLUMN _store.bin_estimate.estimated_contamination IS 'Estimated contamination, as a fraction. It can exceed 1.';
COMMENT ON COLUMN _store.bin_estimate.reported_bp IS 'Base pairs in the bin according to the report.';
COMMENT ON COLUMN _store.bin_estimate.reported_seq IS 'Contigs in the bin according to the report.';
COMMENT ON COLUMN _store.bin_estimate.n50 IS 'N50 of the bin''s contigs according to the report, in bp.';
COMMENT ON COLUMN _store.bin_estimate.gunc_pass IS 'GUNC finds no sign that the bin is a chimera.';
COMMENT ON COLUMN _store.bin_estimate.clade_separation IS 'GUNC''s clade separation score, 0 to 1. A bin passes at 0.45 or less.';
COMMENT ON COLUMN _store.bin_estimate.gtdb_lineage IS 'GTDB-Tk''s classification, as it is written.';
COMMENT ON COLUMN _store.bin_estimate.drep_cluster IS 'dRep''s secondary cluster. Its name has a meaning only within one report.';
COMMENT ON COLUMN _store.bin_estimate.is_unbinned IS 'The row is about the contigs that were left unbinned, which are no MAG.';

CREATE TABLE _store.mag_score (
    scoring VARCHAR NOT NULL,
    binning_id INTEGER NOT NULL,
    high_quality_mags BIGINT NOT NULL,
    medium_quality_mags BIGINT NOT NULL,
    high_quality_species BIGINT,
    medium_quality_species BIGINT,
    high_quality_genera BIGINT,
    medium_quality_genera BIGINT,
    estimated_bins BIGINT NOT NULL
);
COMMENT ON TABLE _store.mag_score IS 'One row per scoring and run that has the reports which the scoring needs, or has no bin. Any other run is a gap.';

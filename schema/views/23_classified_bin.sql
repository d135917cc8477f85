CREATE OR REPLACE VIEW _store.classified_bin AS
SELECT
    binning_id, bin, gtdb_lineage,
    nullif(regexp_extract(gtdb_lineage, 'g__([^;]*)', 1), '') AS genus,
    nullif(regexp_extract(gtdb_lineage, 's__([^;]*)$', 1), '') AS species
FROM _store.bin_estimate
WHERE program = 'gtdbtk';

COMMENT ON VIEW _store.classified_bin IS 'One row per bin in a report of GTDB-Tk.';
COMMENT ON COLUMN _store.classified_bin.genus IS 'The GTDB genus; NULL if none is named.';
COMMENT ON COLUMN _store.classified_bin.species IS 'The GTDB species; NULL if none is named.';

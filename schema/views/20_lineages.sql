CREATE OR REPLACE VIEW lineages AS
SELECT dataset, label, lineage IS NOT NULL AS is_known, lineage FROM _store.taxon ORDER BY dataset, label;

COMMENT ON VIEW lineages IS 'One row per taxon id or lineage that the files of a dataset use, or that a removed run used.';
COMMENT ON COLUMN lineages.label IS 'A taxon id or a lineage, as a file wrote it.';
COMMENT ON COLUMN lineages.is_known IS 'False for an id that the taxonomy lacks.';

CREATE OR REPLACE VIEW _store.described_taxon AS
SELECT dataset, genome, arg_max(value, (contains(value, '__'), key)) AS taxon
FROM (SELECT dataset, genome, unnest(map_entries(attributes), recursive := true) FROM _store.genome_info)
WHERE regexp_matches(key, '(?i)lineage|taxonomy|classification|^taxon$') AND contains(value, '__')
    OR regexp_matches(key, '(?i)tax(on|onomy)?[ _-]?id$|^ncbi[ _-]?id$') AND regexp_full_match(value, '\d+')
GROUP BY ALL;

COMMENT ON VIEW _store.described_taxon IS 'One row per genome to which the user''s table of genomes gives a lineage or a taxon id.';
COMMENT ON COLUMN _store.described_taxon.taxon IS 'The lineage, or else the id.';

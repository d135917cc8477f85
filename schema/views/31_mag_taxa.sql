CREATE OR REPLACE VIEW mag_taxa AS
WITH named AS (
    SELECT binning_id, bin, left(name, 1) AS letter, substr(name, 4) AS taxon
    FROM (
        SELECT binning_id, bin, unnest(regexp_extract_all(gtdb_lineage, '\b[dpcofgs]__[^;]+')) AS name
        FROM _store.classified_bin
    )
)

SELECT
    dataset, sample, assembly, run, entry, scoring,
    ['domain', 'phylum', 'class', 'order', 'family', 'genus', 'species'][instr('dpcofgs', letter)] AS taxon_rank,
    named.taxon, count(*) AS classified_bins,
    count(*) FILTER (estimated_quality = 'high') AS high_quality_mags,
    count(*) FILTER (estimated_quality != 'low') AS medium_quality_mags
FROM named
JOIN _store.named_binning USING (binning_id)
JOIN scorings USING (dataset)
LEFT JOIN _store.rated_bin USING (scoring, binning_id, bin)
GROUP BY ALL;

COMMENT ON VIEW mag_taxa IS 'One row per run, sample, scoring and GTDB taxon, at every rank, that GTDB-Tk finds among the run''s bins.';
COMMENT ON COLUMN mag_taxa.taxon_rank IS 'The rank of the taxon, from domain to species.';
COMMENT ON COLUMN mag_taxa.taxon IS 'Name of the GTDB taxon.';
COMMENT ON COLUMN mag_taxa.classified_bins IS 'Bins of the taxon, whatever their quality.';

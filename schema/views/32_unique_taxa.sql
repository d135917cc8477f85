CREATE OR REPLACE VIEW unique_taxa AS
WITH found AS (
    SELECT
        dataset, scoring, taxon_rank, taxon, run, entry, coalesce(tool, run) AS finder, sample,
        high_quality_mags, medium_quality_mags
    FROM mag_taxa
    JOIN (
        SELECT dataset, run, min(tool) AS tool FROM _store.named_binning WHERE role = 'run' GROUP BY ALL
    ) USING (dataset, run)
    -- Without estimates, all classified bins count.
    WHERE medium_quality_mags > 0 OR dataset NOT IN (SELECT dataset FROM mag_criteria)
)

SELECT
    dataset, scoring, taxon_rank, taxon, min(finder) AS tool,
    CASE WHEN min(run) = max(run) THEN min(run) END AS run,
    CASE WHEN min(entry) = max(entry) THEN min(entry) END AS entry,
    count(DISTINCT sample) AS n_samples,
    sum(high_quality_mags)::BIGINT AS high_quality_mags, sum(medium_quality_mags)::BIGINT AS medium_quality_mags
FROM found
GROUP BY dataset, scoring, taxon_rank, taxon
HAVING min(finder) = max(finder);

COMMENT ON VIEW unique_taxa IS 'One row per scoring and GTDB taxon of which only one tool has a MAG of medium quality or better, in any sample.';
COMMENT ON COLUMN unique_taxa.taxon_rank IS 'The rank of the taxon, from domain to species.';
COMMENT ON COLUMN unique_taxa.taxon IS 'Name of the GTDB taxon.';
COMMENT ON COLUMN unique_taxa.tool IS 'The tool that has it. A run that names no tool is a tool of its own.';
COMMENT ON COLUMN unique_taxa.run IS 'The only run that has it; NULL if several runs of the tool do.';
COMMENT ON COLUMN unique_taxa.n_samples IS 'Samples in which the tool has it.';

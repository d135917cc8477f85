-- Find the contigs of runs in $samples that have their sample in front of the name where the truth
-- or the assembly has not, or the other way round. Creates renamed, and returns a row if it has one.

CREATE OR REPLACE TEMP TABLE renamed AS
WITH reference AS NOT MATERIALIZED (
    SELECT sample_id, contig_id FROM _store.named_contig JOIN _store.binning USING (binning_id)
    WHERE role != 'run' AND sample_id IN (FROM unnest($samples::INTEGER[]))
),

own AS NOT MATERIALIZED (FROM _store.contig WHERE sample_id IN (FROM unnest($samples::INTEGER[]))),

variant AS (
    SELECT
        sample_id, contig_id, length, sample || separator AS prefix,
        starts_with(contig, prefix) AS has_prefix,
        if(has_prefix, substr(contig, length(prefix) + 1), prefix || contig) AS name
    FROM own
    ANTI JOIN reference USING (contig_id)
    JOIN _store.sample USING (sample_id), unnest($separators::VARCHAR[]) AS _(separator)
),

matched AS (
    SELECT
        variant.*, known.contig_id AS known_id, variant.length != known.length AS conflicts,
        known_id IN (SELECT contig_id FROM reference) AS is_reference
    FROM variant
    LEFT JOIN own AS known ON known.sample_id = variant.sample_id AND known.contig = name
)

SELECT DISTINCT ON (contig_id) contig_id, known_id, name, length
FROM matched
WINDOW alike AS (PARTITION BY sample_id, prefix, has_prefix)
QUALIFY bool_or(is_reference) OVER alike AND bool_or(conflicts) OVER alike IS NOT true;

FROM renamed LIMIT 1;

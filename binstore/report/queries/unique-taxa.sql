SELECT
    taxon AS gtdb_taxon, taxon_rank, tool, entry, n_samples,
    {% if view.criteria %}high_quality_mags AS high, medium_quality_mags - high_quality_mags AS medium,{% endif +%}
    if(count(*) OVER () > 1000, format('These are 1,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM unique_taxa
WHERE dataset = $dataset AND scoring = $scoring AND taxon_rank IN ('species', 'genus')
    {%- if view.omits_runs %} AND entry IN $entries{% endif +%}
ORDER BY count(*) OVER (PARTITION BY tool) DESC, tool, taxon_rank, taxon
LIMIT 1000

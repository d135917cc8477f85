SELECT
    sample, if(role = 'run', NULL, assembly) AS assembly, role, if(role = 'run', entry, NULL) AS entry,
    format || if(role = 'truth' AND tool IS NOT NULL, concat_ws(' ', ' by', tool, version, parameters['arguments']), '') AS format,
    source_sha256 AS sha256,
    if(count(*) OVER () > 20000, format('These are the first 20,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM _store.named_binning
WHERE dataset = $dataset AND source_sha256 IS NOT NULL
    {% if view.omits_runs %}
    AND (role <> 'run' OR entry IN $entries)
    {% endif %}
    {% if view.samples %}
    AND sample IN $samples
    {% endif %}
ORDER BY sample, role DESC, entry, assembly
LIMIT 20000

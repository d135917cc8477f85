SELECT
    sample, role, if(role = 'run', run, NULL) AS run, format, source_sha256 AS sha256,
    if(count(*) OVER () > 20000, format('The CSV has the first 20,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM _store.named_binning
WHERE dataset = $dataset AND source_sha256 IS NOT NULL
ORDER BY sample, role DESC, run
LIMIT 20000

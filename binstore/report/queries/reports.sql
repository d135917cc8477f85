SELECT
    sample, entry, program, source_sha256 AS sha256,
    if(count(*) OVER () > 2000, format('These are the first 2,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM reports
WHERE {{ shown_runs }}
ORDER BY sample, entry, program, sha256
LIMIT 2000

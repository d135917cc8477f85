-- Paths among the parameters are left out: whole values, quoted ones, and words with a slash.
WITH described AS (
    SELECT *, array_to_string([
        entry.key || '=' || if(
            regexp_full_match(entry.value, '[\d./]*'),
            entry.value,
            regexp_replace(
                entry.value,
                '^[~.\w]?[.:]?[/\\].*|["''][^"'']*[/\\][^"'']*["'']|[^\s=]*[/\\]\S*', '(path)', 'g'
            )
        )
        FOR entry IN list_sort(map_entries(parameters))
    ], ', ') AS settings
    FROM runs
    WHERE dataset = $dataset AND run IN $runs
)

SELECT
    run, tool, version, nullif(settings, '') AS parameters, parent AS refined_from, count(*) AS samples,
    round(favg(wall_seconds), 1) AS wall_seconds, round(favg(cpu_seconds), 1) AS cpu_seconds,
    max(memory_mib) AS memory_mib
FROM described
GROUP BY run, tool, version, settings, parent
ORDER BY ALL

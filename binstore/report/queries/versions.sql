{# Paths are left out: whole values, quoted ones, and words with a slash. A shell would alter a
   backslash or a double quote in a pasted query, so they are written as @ and % and put back. #}
WITH described AS (
    SELECT *, array_to_string([
        pair.key || '=' || if(
            regexp_full_match(pair.value, '[0-9./]*'),
            pair.value,
            regexp_replace(pair.value, translate(
                '^[.[:word:]~]?[.:]?[/@@].*|[%''][^%'']*[/@@][^%'']*[%'']|[^@s=]*[/@@]@S*',
                '@%', chr(92) || chr(34)
            ), '(path)', 'g')
        )
        FOR pair IN list_sort(map_entries(parameters))
    ], ', ') AS settings
    FROM runs
    WHERE {{ shown_runs }}
)

SELECT
    entry, tool, version, nullif(settings, '') AS parameters, parent AS refined_from, count(*) AS n_samples,
    round(favg(wall_seconds), 1) AS wall_seconds, round(favg(cpu_seconds), 1) AS cpu_seconds,
    max(memory_mib) AS memory_mib
FROM described
GROUP BY entry, tool, version, settings, parent
ORDER BY ALL

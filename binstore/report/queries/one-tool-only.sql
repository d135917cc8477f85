WITH {% include "recovered-by.sql" %},

recovered AS (
    SELECT
        sample, genome, min(tool) AS tool, min(finder) AS finder, min(quality) AS quality,
        arg_min(entry, (quality, list_position($entries, entry))) AS entry,
        min(finder) = max(finder) AS is_alone, count(*) OVER (PARTITION BY genome) AS n_samples
    FROM found
    GROUP BY sample, genome
)

SELECT
    genome, sample, tool, entry, quality,
    {% if view.n_samples > 1 %}
    n_samples - count(*) OVER (PARTITION BY genome, finder) AS n_elsewhere,
    {% endif %}
    if(count(*) OVER () > 2000, format('These are 2,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM recovered, finders
WHERE is_alone AND n_finders > 1
ORDER BY count(*) OVER (PARTITION BY finder) DESC, finder, quality, sample, genome
LIMIT 2000

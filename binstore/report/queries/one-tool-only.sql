WITH {% include "recovered-by.sql" %},

alone AS (
    SELECT
        sample, genome, min(tool) AS tool, min(finder) AS finder, min(quality) AS quality,
        arg_min(entry, (quality, list_position($entries, entry))) AS entry
    FROM found
    GROUP BY sample, genome
    HAVING count(DISTINCT finder) = 1
)

SELECT
    genome, alone.sample, alone.tool, alone.entry, alone.quality,
    {% if view.n_samples > 1 %}
    count(DISTINCT found.sample) FILTER (found.finder <> alone.finder) AS n_elsewhere,
    {% endif %}
    if(count(*) OVER () > 2000, format('These are 2,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM alone
JOIN found USING (genome), finders
WHERE n_finders > 1
GROUP BY genome, alone.sample, alone.tool, alone.entry, alone.quality, alone.finder
ORDER BY count(*) OVER (PARTITION BY alone.finder) DESC, alone.finder, alone.quality, alone.sample, genome
LIMIT 2000

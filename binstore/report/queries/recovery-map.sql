{% set n_shown = [400, 8000 // view.entries | length] | min %}
WITH {% include "recovered-by.sql" %},

placed AS (
    SELECT
        sample, genome, count(DISTINCT finder) = 1 AS is_alone, count(*) OVER () AS n_genomes,
        row_number() OVER (
            ORDER BY count(*) DESC, count_if(quality = 'high') DESC, min(entry), sample, genome
        ) AS place,
        ceil(n_genomes / {{ n_shown }})::INTEGER AS stride
    FROM found
    GROUP BY sample, genome
)

SELECT
    sample, genome, {{ "sample || ' / ' || genome" if view.n_samples > 1 else "genome" }} AS label, place, entry,
    quality || if(is_alone AND n_finders > 1, ', one tool', '') AS quality,
    format('Genomes that at least one run recovers: {:,}{{ ", counted in each sample" if view.n_samples > 1 }}.', n_genomes)
        || if(stride > 1, format(' One in every {} is shown.', stride), '') AS note
FROM found
JOIN placed USING (sample, genome), finders
WHERE (place - 1) % stride = 0
ORDER BY place, entry

{% set columns = "splits, joins, extra, missing, dissimilarity, proven" %}
{% set n_shown = [150, 10000 // view.entries | length] | min %}
WITH scored AS (
{% include "sample-scores.sql" +%}
),

placed AS (
    SELECT sample, row_number() OVER (ORDER BY round(favg(dissimilarity), 9) DESC, sample) AS place
    FROM scored
    GROUP BY sample
)

SELECT
    entry, sample, place, status, {{ columns }}
    {%- if view.n_samples > n_shown %}, 'Shows the {{ n_shown }} hardest of {{ view.n_samples }} samples.' AS note{% endif +%}
FROM scored
JOIN placed USING (sample)
WHERE place <= {{ n_shown }}
ORDER BY entry, place

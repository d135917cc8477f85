{% set columns = metric ~ " AS score, proven" %}
WITH scored AS (
{% include "sample-scores.sql" +%}
),

placed AS (
    SELECT sample, row_number() OVER (ORDER BY round(favg(score), 9) {{ worst_first }}, sample) AS place
    FROM scored
    GROUP BY sample
)

SELECT
    sample, place, entry, status, round(score, 6) AS score, proven
    {%- if view.n_samples > 80 %}, 'Shows the 80 hardest of {{ view.n_samples }} samples.' AS note{% endif +%}
FROM scored
JOIN placed USING (sample)
WHERE place <= 80
ORDER BY place, entry

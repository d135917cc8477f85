{# Each run, with words for the number of samples in which it lacks the one metric in `columns`. #}
SELECT
    entry,
    CASE count_if({{ columns }} IS NULL)
        WHEN 0 THEN NULL WHEN 1 THEN '1 gap' ELSE count_if({{ columns }} IS NULL) || ' gaps'
    END AS gap
FROM (
{% include "sample-scores.sql" +%}
)
GROUP BY entry

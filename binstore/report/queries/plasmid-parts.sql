{# What each bin shares with each plasmid, in the samples with most splits and joins first.
   A run that has no result or no bin gets a row that says so. #}
{% set columns = "splits, joins" %}
WITH scored AS (
{% include "sample-scores.sql" +%}
),

offered AS (
    SELECT sample, row_number() OVER (
        ORDER BY round(least(favg(splits), favg(joins)), 9) DESC, round(favg(joins), 9) DESC, sample
    ) AS place
    FROM scored
    {% if view.detailed_samples is not none %}
    WHERE sample IN $detailed_samples
    {% endif %}
    GROUP BY sample
),

cells AS (
    SELECT
        sample, entry, bin, other_bin AS plasmid, coalesce(min(reason), 'in place') AS error,
        sum(size_bp) AS size_bp, round(fsum(cost * list_count(errors)), 4) AS cost, bool_and(proven) AS proven
    FROM _store.matched_part
    WHERE {{ detailed }} AND other_run IS NULL
    GROUP BY sample, entry, bin, other_bin
),

sized AS (
    SELECT
        *, sum(size_bp) OVER (PARTITION BY sample, entry, bin) AS bin_bp,
        sum(size_bp) OVER (PARTITION BY sample, plasmid) AS plasmid_bp
    FROM cells
)

SELECT
    sample, entry, status, bin, plasmid, error, size_bp, cost, proven,
    dense_rank() OVER (PARTITION BY sample, entry ORDER BY bin IS NULL, bin_bp DESC, bin) AS bin_place,
    dense_rank() OVER (PARTITION BY sample ORDER BY plasmid IS NULL, plasmid_bp DESC, plasmid) AS plasmid_place
FROM scored
JOIN offered USING (sample)
LEFT JOIN sized USING (sample, entry)
WHERE error IS NOT NULL OR status <> 'ok'
ORDER BY place, entry, bin_place, plasmid_place

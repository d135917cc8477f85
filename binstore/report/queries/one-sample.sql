{% set columns, condition = "splits, joins", shown %}
{% set n_shown = [1, 400 // view.entries | length] | max %}
WITH scored AS (
{% include "sample-scores.sql" +%}
),

offered AS (
    SELECT sample, row_number() OVER (
        ORDER BY round(least(favg(splits), favg(joins)), 9) DESC, round(favg(joins), 9) DESC, sample
    ) AS place
    FROM scored
    GROUP BY sample
    QUALIFY place <= {{ n_shown }}
),

{% include "plasmid-parts.sql" +%}

SELECT
    parts.*
    {%- if view.n_samples > n_shown %}, 'Offers the {{ n_shown }} of {{ view.n_samples }} samples with most splits and joins.' AS note{% endif +%}
FROM parts
JOIN offered USING (sample)
ORDER BY place, entry, bin_place, plasmid_place

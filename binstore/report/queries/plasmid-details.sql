{% set columns, condition = "splits", detailed %}
WITH scored AS (
{% include "sample-scores.sql" +%}
),

offered AS (SELECT DISTINCT sample FROM scores WHERE {{ detailed }}),

{% include "plasmid-parts.sql" +%}

FROM parts
WHERE error IS NOT NULL OR status <> 'ok'
ORDER BY sample, entry, bin_place, plasmid_place

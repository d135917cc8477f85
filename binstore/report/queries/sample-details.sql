{% set columns %}
{% for name in view.headline %}round({{ name }}, 3) AS {{ name }}, {% endfor %}proven
{%- endset %}
{% include "sample-scores.sql" +%}
ORDER BY sample, entry
LIMIT 50000

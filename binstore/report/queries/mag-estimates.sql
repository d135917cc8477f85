{% set most = view.leaderboard | map(attribute="estimated_bins") | select | max | default(0) %}
{% set step = 1 + (most * view.n_samples / [2000, 100 + 8000 // view.entries | length] | min) | int %}
SELECT
    entry, sample, bin, if(estimated_quality <> 'low', bin, NULL) AS mag, species, estimated_quality,
    round(estimated_completeness, 4) AS estimated_completeness,
    round(estimated_contamination, 4) AS estimated_contamination,
    {% for tier in ("high", "medium") %}
    round({{ tier }}.completeness_over, 6) AS {{ tier }}_completeness,
    round({{ tier }}.contamination_under, 6) AS {{ tier }}_contamination,
    {% endfor %}
    {{ "NULL" if step == 1 else "'Shows one bin in %d, drawn by its name.'" % step }} AS note
FROM mags
JOIN (SELECT dataset, scoring, high, medium FROM mag_criteria) USING (dataset, scoring)
WHERE {{ shown }} AND estimated_quality IS NOT NULL
    {%- if step > 1 %} AND hash(sample, bin) % {{ step }} = 0{% endif +%}
ORDER BY entry, sample, bin

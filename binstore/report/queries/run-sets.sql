SELECT
    {% if "/" in view.entries | join %}assembly, {% endif -%}
    array_to_string(runs, ' + ') AS set_of_runs, n_runs, high_quality_mags, medium_quality_mags
FROM run_sets
WHERE dataset = $dataset AND scoring = $scoring AND place <= if(n_runs = 2, 3, 1)
    {%- if view.omits_runs %} AND list_has_all($entries, [concat(assembly || '/', run) FOR run IN runs]){% endif +%}
ORDER BY assembly, n_runs, place

SELECT
    sample, entry, bin AS mag, {% if "gtdbtk" in view.programs %}species, {% endif %}estimated_quality,
    round(estimated_completeness, 4) AS estimated_completeness,
    round(estimated_contamination, 4) AS estimated_contamination, n_runs AS n_runs_with_it,
    if(count(*) OVER () > 1000, format('These are 1,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM mag_groups
WHERE {{ shown }} AND is_best
ORDER BY sample, assembly, mag_group
LIMIT 1000

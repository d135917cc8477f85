{# Each run in each ranked sample, with or without a result. Other queries start from it. #}
SELECT sample, entry, coalesce(status, 'missing') AS status, {{ columns }}
{% if view.has_truth and not view.taxon_rank %}
FROM (SELECT DISTINCT sample FROM _store.named_binning WHERE {{ shown_runs }} AND role = 'run' AND truth_id IS NOT NULL)
{% else %}
FROM (SELECT DISTINCT sample FROM _store.ranked_score WHERE {{ shown }} AND {{ at_rank }})
{% endif %}
CROSS JOIN (SELECT unnest($entries) AS entry)
LEFT JOIN (FROM runs WHERE {{ shown_runs }}) USING (sample, entry)
LEFT JOIN (FROM _store.ranked_score WHERE {{ shown }} AND {{ at_rank }}) USING (sample, entry)

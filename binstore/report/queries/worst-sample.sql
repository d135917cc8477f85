SELECT sample
FROM _store.ranked_score
WHERE {{ shown }} AND {{ at_rank }} AND entry = $entries[1]
QUALIFY min({{ metric }}) OVER () < max({{ metric }}) OVER ()
ORDER BY {{ metric }} {{ worst_first }}, sample
LIMIT 1

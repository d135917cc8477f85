SELECT sample
FROM _store.ranked_score
WHERE dataset = $dataset AND scoring = $scoring AND taxon_rank IS NOT DISTINCT FROM $taxon_rank
    AND run = $run
QUALIFY min({metric}) OVER () < max({metric}) OVER ()
ORDER BY {metric} {worst_first}, sample
LIMIT 1

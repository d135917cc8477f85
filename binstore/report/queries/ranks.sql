SELECT run, rank AS taxon_rank, min(depth) AS depth, round(favg({value}), 9) AS {value}
FROM taxon_scores
WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs AND {value} IS NOT NULL
GROUP BY run, rank
ORDER BY run, depth, rank

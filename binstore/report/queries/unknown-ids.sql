SELECT run, sum(n_unknown) AS contigs
FROM taxon_scores
WHERE dataset = $dataset AND scoring = $scoring AND rank = $taxon_rank AND run IN $runs
GROUP BY run
HAVING contigs > 0
ORDER BY contigs DESC, run

SELECT entry, sum(n_unknown) AS n_contigs
FROM taxon_scores
WHERE {{ shown }} AND rank = $taxon_rank
GROUP BY entry
HAVING n_contigs > 0
ORDER BY n_contigs DESC, entry

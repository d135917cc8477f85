SELECT entry, sum(n_unknown) AS n_contigs
FROM (SELECT DISTINCT sample, entry, n_unknown FROM taxon_scores WHERE {{ shown }})
GROUP BY entry
HAVING n_contigs > 0
ORDER BY n_contigs DESC, entry

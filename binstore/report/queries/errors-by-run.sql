SELECT run, splits, joins, extra, missing, dissimilarity AS total, proven
FROM leaderboard
WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs AND dissimilarity IS NOT NULL
ORDER BY rank, run

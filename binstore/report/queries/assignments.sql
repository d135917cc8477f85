SELECT
    entry, round(favg(completeness_bp), 9) AS correct,
    round(favg(binned_bp - completeness_bp), 9) AS wrong, round(favg(1 - binned_bp), 9) AS unassigned
FROM taxon_scores
WHERE {{ shown }} AND rank = $taxon_rank
GROUP BY entry
ORDER BY entry

SELECT
    name AS taxon, entry, sample, assigned_bp, assigned_seq AS size_seq,
    if(count(*) OVER () > 500, format('These are the 500 largest of {:,}. The details of a run have all of its own.', count(*) OVER ()), NULL) AS note
FROM taxa
WHERE {{ shown }} AND rank = $taxon_rank AND true_seq = 0
ORDER BY assigned_bp DESC, taxon, entry, sample
LIMIT 500

SELECT
    entry, rank AS taxon_rank, min(depth) AS depth,
    round(favg(COLUMNS('^(sample_f1|binned|(avg_)?(purity|completeness))_bp')), 6)
FROM taxon_scores
WHERE {{ shown }}
GROUP BY entry, rank
ORDER BY entry, depth, rank

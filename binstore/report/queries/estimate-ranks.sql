SELECT
    entry, true_rank, estimated_rank, high_quality_genomes, high_quality_mags,
    CASE
        WHEN max(true_rank <> estimated_rank) OVER () = false THEN 'The two rankings agree.'
        ELSE concat(
            if(max((true_rank = 1) <> (estimated_rank = 1)) OVER (), 'They differ in', 'They agree on'),
            ' the best run', ', and their rank correlation (Spearman) is ' || format('{:.2f}', spearman), '.'
        )
    END AS note
FROM estimate_ranks
WHERE dataset = $dataset AND scoring = $scoring AND entry IN $entries
ORDER BY true_rank, entry

WITH scored AS (
    SELECT sample, run, {metric} AS score, proven
    FROM _store.ranked_score
    WHERE dataset = $dataset AND scoring = $scoring AND taxon_rank IS NOT DISTINCT FROM $taxon_rank
),

placed AS (
    SELECT
        sample, count(*) OVER () AS n_samples,
        row_number() OVER (ORDER BY round(favg(score), 9) {worst_first}, sample) AS place
    FROM scored
    GROUP BY sample
)

SELECT
    sample, place, run, score, proven,
    coalesce(status, 'missing') AS status,
    if(n_samples > 80, format('Shows the 80 hardest of {:,} samples.', n_samples), NULL) AS note
FROM placed
CROSS JOIN (SELECT unnest($runs) AS run)
LEFT JOIN scored USING (sample, run)
LEFT JOIN (FROM runs WHERE dataset = $dataset) USING (sample, run)
WHERE place <= 80
ORDER BY place, run

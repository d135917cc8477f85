WITH scored AS (
    FROM scores
    WHERE dataset = $dataset AND scoring = $scoring AND dissimilarity IS NOT NULL
),

placed AS (
    SELECT
        sample, count(*) OVER () AS n_samples,
        row_number() OVER (ORDER BY round(favg(dissimilarity), 9) DESC, sample) AS place,
        ceil(n_samples / least(300, 10000 // len($runs)))::INTEGER AS stride
    FROM scored
    GROUP BY sample
)

SELECT
    run, sample, place, splits, joins, extra, missing, dissimilarity AS total, proven,
    if(stride > 1, format('Shows one in every {} of {:,} samples.', stride, n_samples), NULL) AS note
FROM scored
JOIN placed USING (sample)
WHERE run IN $runs AND (place - 1) % stride = 0
ORDER BY run, place

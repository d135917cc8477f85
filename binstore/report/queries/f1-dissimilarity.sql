WITH scored AS (
    SELECT
        *, dense_rank() OVER (ORDER BY sample) AS place,
        ceil(count(*) OVER () / 2000)::INTEGER AS stride
    FROM scores
    WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs
        AND dissimilarity IS NOT NULL AND plasmid_f1_bp IS NOT NULL
)

SELECT
    sample, run, dissimilarity, plasmid_f1_bp, proven,
    if(stride > 1, format('Shows one in every {} samples.', stride), NULL) AS note
FROM scored
WHERE (place - 1) % stride = 0
ORDER BY sample, run

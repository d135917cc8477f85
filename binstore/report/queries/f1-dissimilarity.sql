WITH scored AS (
    SELECT
        *, dense_rank() OVER (ORDER BY sample) AS place,
        ceil(count(*) OVER () / 2000)::INTEGER AS stride
    FROM scores
    WHERE {{ shown }} AND dissimilarity IS NOT NULL AND plasmid_f1_bp IS NOT NULL
)

SELECT
    sample, entry, round(dissimilarity, 6) AS dissimilarity, round(plasmid_f1_bp, 6) AS plasmid_f1_bp, proven,
    if(stride > 1, format('Shows one in every {} samples.', stride), NULL) AS note
FROM scored
WHERE (place - 1) % stride = 0
ORDER BY sample, entry

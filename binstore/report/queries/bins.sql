WITH sized AS (
    SELECT
        run, sample, bin, genome, size_bp, purity_bp, completeness_bp,
        row_number() OVER (PARTITION BY run ORDER BY size_bp DESC, sample, bin) AS place,
        least(2000, 400 + 14000 // len($runs)) AS n_shown
    FROM bins
    WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs AND quality IS NOT NULL
)

SELECT
    run, sample, bin, genome, size_bp,
    round(purity_bp, 4) AS purity_bp, round(completeness_bp, 4) AS completeness_bp,
    if(cut, format('Of a run with more, only the {:,} largest bins are shown.', n_shown), NULL) AS note
FROM sized, (SELECT bool_or(place > n_shown) AS cut FROM sized)
WHERE place <= n_shown
ORDER BY run, place

WITH bins AS (
    SELECT
        sample, run, bin, count(*) OVER (PARTITION BY run) AS n_bins, greatest(5, 300 // count(DISTINCT run) OVER ()) AS n_shown,
        row_number() OVER (
            PARTITION BY run ORDER BY sum(n_before - n_after) DESC, sum(n_after) DESC, sample, bin
        ) AS place
    FROM mad_histograms
    WHERE dataset = $dataset AND run IN $runs
        AND coalesce(sample = $sample, true) AND coalesce(bin = $bin, true)
    GROUP BY sample, run, bin
)

SELECT
    run, sample, bin, variable, bar_low, bar_high, n_before, n_after, cut_low, cut_high,
    if(bool_or(n_bins > n_shown) OVER (), format('Offers the {} bins of a run from which most was removed.', n_shown), NULL) AS note
FROM mad_histograms
JOIN bins USING (sample, run, bin)
WHERE dataset = $dataset AND place <= n_shown
ORDER BY run, place, bar_low

WITH bins AS (
    SELECT
        sample, entry, bin, count(*) OVER (PARTITION BY entry) AS n_bins,
        greatest(5, 300 // count(DISTINCT entry) OVER ()) AS n_shown,
        row_number() OVER (
            PARTITION BY entry ORDER BY sum(n_before - n_after) DESC, sum(n_after) DESC, sample, bin
        ) AS place
    FROM mad_histograms
    WHERE {{ shown_runs }}{% if view.bin %} AND bin = $bin{% endif +%}
    GROUP BY sample, entry, bin
)

SELECT
    entry, sample, bin, variable, bar_low, bar_high, n_before, n_after, cut_low, cut_high,
    format('The value is {}.', array_to_string(list_sort(list(DISTINCT variable) OVER ()), ' or '))
        || if(bool_or(n_bins > n_shown) OVER (), format(' Offers the {} bins of a run from which most was removed.', n_shown), '') AS note
FROM mad_histograms
JOIN bins USING (sample, entry, bin)
WHERE dataset = $dataset AND place <= n_shown
ORDER BY entry, place, bar_low

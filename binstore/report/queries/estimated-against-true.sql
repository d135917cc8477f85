SELECT
    entry, sample, bin, genome, round({{ name }}_bp, 3) AS true_{{ name }},
    round(estimated_{{ name }}, 3) AS estimated_{{ name }},
    format(
        'Over {:,} bins, the estimate is off by {:.1f} points on average, with a bias of {:+.1f} points.{}',
        count(*) OVER (), 100 * favg(abs(bins.estimated_{{ name }} - {{ name }}_bp)) OVER (),
        100 * favg(bins.estimated_{{ name }} - {{ name }}_bp) OVER (),
        if(count(*) OVER () > 1500, ' The chart draws 1,500 of them.', '')
    ) AS note
FROM bins
WHERE {{ shown }} AND quality IS NOT NULL AND bins.estimated_{{ name }} IS NOT NULL
ORDER BY hash(entry, sample, bin)
LIMIT 1500

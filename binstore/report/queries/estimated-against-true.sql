WITH judged AS (
    SELECT
        entry, sample, bin, coalesce(reference_genome, genome) AS genome,
        coalesce(reference_{{ name }}, {{ name }}_bp) AS actual, estimated_{{ name }} AS estimate
    FROM bins
    WHERE {{ shown }} AND quality IS NOT NULL AND estimate IS NOT NULL
)

SELECT
    entry, sample, bin, genome, round(actual, 3) AS true_{{ name }}, round(estimate, 3) AS estimated_{{ name }},
    format(
        'Over {:,} bins, the estimate is off by {:.1f} points on average, with a bias of {:+.1f} points.{}',
        count(*) OVER (), 100 * favg(abs(estimate - actual)) OVER (), 100 * favg(estimate - actual) OVER (),
        if(count(*) OVER () > 1500, ' The chart draws 1,500 of them.', '')
    ) AS note
FROM judged
ORDER BY hash(entry, sample, bin)
LIMIT 1500

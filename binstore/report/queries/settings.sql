{% set has_estimates = view.leaderboard | selectattr("estimated_bins") | list %}
SELECT *
    EXCLUDE (dataset{{ ", high_quality_limits, medium_quality_limits, require_gunc" if not has_estimates }})
    REPLACE (nullif(excluded_genomes, []) AS excluded_genomes)
FROM scorings
WHERE dataset = $dataset

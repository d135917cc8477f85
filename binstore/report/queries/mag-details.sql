SELECT
    entry, sample, bin AS mag, estimated_quality, round(estimated_completeness, 4) AS estimated_completeness,
    round(estimated_contamination, 4) AS estimated_contamination, species, reported_bp AS size_bp
FROM mags
WHERE {{ shown }} AND estimated_quality IN ('high', 'medium')
ORDER BY entry, sample, bin

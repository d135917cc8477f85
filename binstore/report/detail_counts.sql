-- How many rows of details each view would have if it kept them all.
SELECT dataset, scoring, taxon_rank, sum(n_rows) AS n_rows
FROM (
    SELECT binning_id, scoring, NULL AS taxon_rank, count(*) AS n_rows FROM _store.overlap GROUP BY ALL
    UNION ALL
    SELECT binning_id, scoring, NULL, count(*) FROM _store.bin_score GROUP BY ALL
    UNION ALL
    SELECT binning_id, scoring, NULL, count(*) FROM _store.genome_score GROUP BY ALL
    UNION ALL
    SELECT binning_id, scoring, rank, count(*) FROM _store.taxon_match GROUP BY ALL
)
JOIN _store.binning USING (binning_id)
JOIN _store.sample USING (sample_id)
GROUP BY ALL

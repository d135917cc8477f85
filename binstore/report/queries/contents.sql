SELECT
    entry, count(bin) AS n_bins, coalesce(sum(size_seq), 0) AS size_seq, sum(size_bp) AS total_bp,
    median(size_bp)::BIGINT AS median_bin_bp
FROM (SELECT unnest($entries) AS entry)
LEFT JOIN (FROM bins WHERE {{ shown }}) USING (entry)
GROUP BY entry
ORDER BY entry

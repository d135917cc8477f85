SELECT
    run, count(bin) AS bins, coalesce(sum(size_seq), 0) AS contigs, sum(size_bp) AS binned_bp,
    median(size_bp)::BIGINT AS median_bin_bp
FROM (SELECT unnest($runs) AS run)
LEFT JOIN (FROM bins WHERE dataset = $dataset AND scoring = $scoring) USING (run)
GROUP BY run
ORDER BY run

SELECT
    run, count(*) AS bins, sum(size_seq) AS contigs, sum(size_bp) AS binned_bp,
    median(size_bp)::BIGINT AS median_bin_bp
FROM bins
WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs
GROUP BY run
ORDER BY run

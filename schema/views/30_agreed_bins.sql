CREATE OR REPLACE VIEW agreed_bins AS
WITH content AS (
    SELECT
        dataset, sample, scoring, run, bin, list_sort(list(contig)) AS contigs,
        CASE WHEN count(length) = count(*) THEN sum(length)::BIGINT END AS size_bp
    FROM memberships
    JOIN scorings USING (dataset)
    WHERE length >= min_length OR length IS NULL
    GROUP BY ALL
),

finished AS (SELECT dataset, sample, count(*) AS n_finished FROM runs WHERE status != 'failed' GROUP BY ALL)

SELECT
    dataset, sample, scoring, count(DISTINCT run) AS n_runs, n_runs = n_finished AS unanimous,
    list(run ORDER BY run, bin) AS runs, list(bin ORDER BY run, bin) AS bins, size_bp, contigs
FROM content
JOIN finished USING (dataset, sample)
GROUP BY dataset, sample, scoring, n_finished, size_bp, contigs
HAVING n_runs > 1;

COMMENT ON VIEW agreed_bins IS 'One row per scoring and set of contigs that several runs of a sample give as a bin.';
COMMENT ON COLUMN agreed_bins.n_runs IS 'Runs that have a bin of exactly these contigs.';
COMMENT ON COLUMN agreed_bins.unanimous IS 'Every run of the sample that did not fail has it.';
COMMENT ON COLUMN agreed_bins.runs IS 'Those runs.';
COMMENT ON COLUMN agreed_bins.bins IS 'What each of them calls the bin.';
COMMENT ON COLUMN agreed_bins.contigs IS 'The contigs, by name.';

CREATE OR REPLACE VIEW agreed_bins AS
WITH finished AS NOT MATERIALIZED (
    SELECT dataset, sample, assembly, sample_id, binning_id, run
    FROM _store.named_binning
    WHERE role = 'run' AND NOT failed AND has_memberships
),

content AS (
    SELECT
        dataset, sample, assembly, sample_id, scoring, run, binning_id, bin_id,
        list_sort(list(contig)) AS contigs,
        CASE WHEN count(length) = count(*) THEN sum(length)::BIGINT END AS size_bp
    FROM finished
    JOIN _store.membership USING (binning_id)
    JOIN _store.contig USING (sample_id, contig_id)
    JOIN scorings USING (dataset)
    WHERE length >= min_length OR length IS NULL
    GROUP BY ALL
),

agreed AS (
    SELECT
        dataset, sample, assembly, sample_id, scoring, size_bp, contigs,
        list_sort(list({run: run, bin: bin})) AS holders
    FROM content
    JOIN _store.bin USING (binning_id, bin_id)
    GROUP BY ALL
    HAVING min(binning_id) != max(binning_id)
),

named AS (SELECT *, [holder.run FOR holder IN holders] AS runs FROM agreed)

SELECT
    dataset, sample, assembly, scoring, list_unique(runs)::BIGINT AS n_runs, n_runs = n_finished AS unanimous,
    runs, [holder.bin FOR holder IN holders] AS bins, size_bp, contigs
FROM named
JOIN (SELECT sample_id, count(*) AS n_finished FROM finished GROUP BY ALL) USING (sample_id);

COMMENT ON VIEW agreed_bins IS 'One row per scoring and set of contigs that several runs of a sample''s assembly give as a bin.';
COMMENT ON COLUMN agreed_bins.n_runs IS 'Runs that have a bin of exactly these contigs.';
COMMENT ON COLUMN agreed_bins.unanimous IS 'Every run of the assembly that gave bins, or an empty result, has it.';
COMMENT ON COLUMN agreed_bins.runs IS 'Those runs.';
COMMENT ON COLUMN agreed_bins.bins IS 'What each of them calls the bin.';
COMMENT ON COLUMN agreed_bins.contigs IS 'The contigs, by name.';

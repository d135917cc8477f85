-- For the runs in `checked_run`, give the reported bins the run's own names, and drop those that its
-- memberships lack. Make `report_fit`: a row for each report that is not a perfect fit.

CREATE OR REPLACE TEMP TABLE own_bin AS
SELECT binning_id, bin, plain_name(bin) AS plain, size_seq, size_bp
FROM (
    SELECT binning_id, bin_id, count(*) AS size_seq, if(count(length) = count(*), sum(length), NULL)::BIGINT AS size_bp
    FROM _store.membership
    SEMI JOIN checked_run USING (binning_id)
    JOIN _store.contig USING (contig_id)
    GROUP BY binning_id, bin_id
)
JOIN _store.bin USING (binning_id, bin_id)
UNION ALL
-- Without memberships, the first estimator's report stands for the run.
SELECT binning_id, bin, bin, reported_seq, reported_bp
FROM _store.bin_estimate
JOIN checked_run USING (binning_id)
WHERE NOT has_memberships AND program = first_estimator;

CREATE OR REPLACE TEMP TABLE reported_bin AS
WITH reported AS (
    SELECT
        rowid AS row_id, binning_id, program, bin AS written, plain_name(bin) AS plain, is_unbinned,
        reported_seq, reported_bp
    FROM _store.bin_estimate
    SEMI JOIN checked_run USING (binning_id)
),

by_name AS (
    SELECT
        reported.*, bin, count(bin) OVER (PARTITION BY binning_id, program) AS n_known,
        bool_or(reported_seq IS NOT NULL) OVER (PARTITION BY binning_id) AS has_counts
    FROM reported
    LEFT JOIN (SELECT binning_id, plain, min(bin) AS bin FROM own_bin GROUP BY ALL) USING (binning_id, plain)
),

-- If no name fits, the bins' files may have had a prefix: SemiBin_7 for 7, or s1_vamb_bin.7 for bin.7.
-- A bare number is trusted only where contig counts will confirm it, since some tools renumber.
by_ending AS (
    SELECT row_id, arg_max(own.bin, length(own.plain)) AS bin
    FROM by_name AS theirs
    JOIN own_bin AS own ON own.binning_id = theirs.binning_id
        AND regexp_extract(own.plain, '[^._-]*$') = regexp_extract(theirs.plain, '[^._-]*$')
    WHERE n_known = 0 AND ends_with(theirs.plain, own.plain)
        AND theirs.plain[-length(own.plain) - 1] IN ('.', '_', '-')
        AND (has_counts OR regexp_matches(own.plain, '\D'))
    GROUP BY row_id
),

linked AS (
    SELECT by_name.* REPLACE (coalesce(by_name.bin, by_ending.bin) AS bin)
    FROM by_name LEFT JOIN by_ending USING (row_id)
)

-- Two rows that end in the same bin's name are of several runs, and prove nothing.
SELECT * REPLACE (if(count(*) OVER (PARTITION BY binning_id, program, bin) = 1, bin, NULL) AS bin)
FROM linked;

CREATE OR REPLACE TEMP TABLE report_fit AS
WITH compared AS (
    SELECT
        -- Polishing changes a bin's size a little. A wider margin would let other single contigs pass.
        *, reported_seq != size_seq OR abs(reported_bp - size_bp) > 0.01 * size_bp AS is_mismatch
    FROM reported_bin
    LEFT JOIN own_bin USING (binning_id, bin)
),

of_rows AS (
    SELECT
        binning_id, program, count(bin) AS n_known,
        count(*) FILTER (bin IS NULL AND NOT is_unbinned) AS n_unknown,
        min(written) FILTER (bin IS NULL AND NOT is_unbinned) AS unknown,
        min({bin: bin, reported_seq: reported_seq, reported_bp: reported_bp, size_seq: size_seq, size_bp: size_bp})
            FILTER (is_mismatch) AS mismatch
    FROM compared
    GROUP BY ALL
),

report AS (
    SELECT binning_id, program, min(source_path) AS source_path
    FROM _store.bin_report
    SEMI JOIN checked_run USING (binning_id)
    GROUP BY ALL
),

of_bins AS (
    SELECT binning_id, program, count(*) AS n_lacking, min(bin) AS lacking
    FROM own_bin
    JOIN report USING (binning_id)
    ANTI JOIN reported_bin USING (binning_id, program, bin)
    GROUP BY ALL
)

FROM report
JOIN checked_run USING (binning_id)
LEFT JOIN of_rows USING (binning_id, program)
LEFT JOIN of_bins USING (binning_id, program)
WHERE n_unknown > 0 OR n_lacking > 0 OR mismatch IS NOT NULL;

UPDATE _store.bin_estimate SET bin = linked.bin
FROM reported_bin AS linked
WHERE bin_estimate.rowid = row_id AND linked.bin != written;

DELETE FROM _store.bin_estimate
WHERE rowid IN (SELECT row_id FROM reported_bin JOIN checked_run USING (binning_id) WHERE bin IS NULL AND has_memberships);

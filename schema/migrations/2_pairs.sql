-- Format 1 worked out the largest parts of compared bins whenever they were asked for.

CREATE TEMP TABLE old_largest_part AS
WITH matched AS (
    SELECT scoring, binning_a, binning_b, a.contig_id, a.bin_id AS bin_a, b.bin_id AS bin_b
    FROM old_comparison
    JOIN old_membership AS a ON a.binning_id = binning_a
    JOIN old_membership AS b ON b.binning_id = binning_b AND b.contig_id = a.contig_id
),

copies AS (
    FROM matched ANTI JOIN old_repeat_copy USING (scoring, binning_a, binning_b, contig_id)
    UNION ALL BY NAME
    FROM old_repeat_copy WHERE bin_a IS NOT NULL AND bin_b IS NOT NULL
),

settings AS (
    SELECT sample_id, scoring, min_length
    FROM old_sample
    JOIN old_scoring ON coalesce(old_scoring.dataset = old_sample.dataset, true)
    QUALIFY row_number() OVER (PARTITION BY sample_id, scoring ORDER BY old_scoring.dataset NULLS LAST) = 1
),

part AS (
    SELECT scoring, binning_a, binning_b, bin_a, bin_b, sum(coalesce(length, 1)) AS size
    FROM copies
    JOIN old_contig USING (contig_id)
    JOIN settings USING (sample_id, scoring)
    WHERE length >= min_length OR length IS NULL
    GROUP BY ALL
)

SELECT
    * EXCLUDE (size),
    row_number() OVER (PARTITION BY scoring, binning_a, binning_b, bin_a ORDER BY size DESC, bin_b) = 1 AS leads_a,
    row_number() OVER (PARTITION BY scoring, binning_a, binning_b, bin_b ORDER BY size DESC, bin_a) = 1 AS leads_b
FROM part
QUALIFY leads_a OR leads_b;

WITH in_sample AS (
    SELECT
        entry,
        sum(in_best_bin_bp) / sum(reference_bp) AS in_best_bin,
        sum(in_other_bins_bp) / sum(reference_bp) AS in_other_bins,
        sum(in_no_bin_bp) / sum(reference_bp) AS in_no_bin,
        sum(never_assembled_bp) / sum(reference_bp) AS never_assembled
    FROM genomes
    WHERE {{ shown }} AND reference_bp > 0 AND NOT excluded
    GROUP BY entry, sample
)

SELECT entry, round(avg(COLUMNS(* EXCLUDE entry)), 4)
FROM in_sample
GROUP BY entry
ORDER BY entry

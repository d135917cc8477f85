WITH placed AS (
    SELECT
        *, count(*) OVER (PARTITION BY sample, entry) AS n_genomes,
        row_number() OVER (PARTITION BY sample, entry ORDER BY assembled_bp / reference_bp DESC, genome) AS place
    FROM genomes
    WHERE {{ detailed }} AND reference_bp > 0 AND NOT excluded
)

SELECT
    sample, entry, genome, place,
    round(in_best_bin_bp / reference_bp, 3) AS in_best_bin,
    round(in_other_bins_bp / reference_bp, 3) AS in_other_bins,
    round(in_no_bin_bp / reference_bp, 3) AS in_no_bin,
    round(never_assembled_bp / reference_bp, 3) AS never_assembled,
    if(max(n_genomes) OVER () > 100, 'Of more than 100 genomes, 100 are shown at even steps.', NULL) AS note
FROM placed
WHERE (place * 100) // n_genomes > ((place - 1) * 100) // n_genomes
ORDER BY sample, entry, place

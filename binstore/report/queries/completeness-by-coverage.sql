WITH covered AS (
    SELECT
        sample, assembly AS covered_assembly, bin AS genome,
        round(fsum(coverage * length) / sum(length), 6) AS coverage
    FROM _store.contig
    JOIN _store.membership USING (contig_id)
    JOIN _store.named_binning USING (binning_id)
    JOIN _store.bin USING (binning_id, bin_id)
    WHERE dataset = $dataset AND role = 'truth' AND coverage IS NOT NULL AND length > 0
    GROUP BY ALL
),

classed AS (
    SELECT *, floor(5.999 * percent_rank() OVER (PARTITION BY entry ORDER BY coverage)) AS class
    FROM genomes
    JOIN covered USING (sample, genome)
    WHERE {{ shown }} AND NOT excluded AND coverage > 0
        AND assembly IS NOT DISTINCT FROM covered_assembly
)

SELECT
    entry, median(coverage) AS coverage, round(favg(coalesce({{ completeness }}, 0)), 6) AS completeness_bp,
    count(*) AS n_genomes
FROM classed
GROUP BY entry, class
ORDER BY entry, class

SELECT
    entry, genome_group, round(favg(coalesce({{ completeness }}, 0)), 6) AS completeness_bp, count(*) AS n_genomes,
    if(count(DISTINCT genome_group) OVER () > 30, 'Shows the first 30 groups.', NULL) AS note
FROM genomes
WHERE {{ shown }} AND NOT excluded AND genome_group IS NOT NULL
GROUP BY entry, genome_group
QUALIFY dense_rank() OVER (ORDER BY genome_group) <= 30
ORDER BY entry, genome_group

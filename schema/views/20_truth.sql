CREATE OR REPLACE VIEW truth AS
SELECT dataset, sample, assembly, coalesce(name, bin) AS genome, contig, length, copies, taxon
FROM _store.named_binning
JOIN _store.membership USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
JOIN _store.contig USING (contig_id)
LEFT JOIN (
    SELECT dataset, label AS bin, step.rank AS label_rank, step.name
    FROM (SELECT dataset, label, unnest(lineage) AS step FROM _store.taxon)
) USING (dataset, bin, label_rank)
WHERE role = 'truth' AND (label_rank IS NULL OR name IS NOT NULL);

COMMENT ON VIEW truth IS 'One row per contig in a true genome or plasmid. In a truth of labels, the genome is the taxon at its rank.';

-- Reads outlier(binning_id, bin_id, contig_id), and creates the table `staying`: a row for each
-- copy of the other contigs in the parents' bins.

CREATE OR REPLACE TEMP TABLE staying AS
SELECT binning_id AS parent_id, contig, unnest(repeat([bin], copies)) AS bin
FROM _store.membership
ANTI JOIN outlier USING (binning_id, bin_id, contig_id)
JOIN _store.contig USING (contig_id)
JOIN _store.bin USING (binning_id, bin_id)
WHERE binning_id IN (SELECT unnest($parent_ids))
ORDER BY parent_id;

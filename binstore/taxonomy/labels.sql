-- The bins of $dataset that name a taxon, and views of what the stored taxonomy makes of them.

CREATE OR REPLACE TEMP TABLE labelled_bin AS
SELECT
    binning_id, bin_id, role, coalesce(source_path, run) AS source_path,
    if(kind = 'taxon' OR label_rank IS NOT NULL, bin, coalesce(taxon, described)) AS label
FROM _store.named_binning
JOIN _store.bin USING (binning_id)
LEFT JOIN (SELECT dataset, genome AS bin, taxon AS described FROM _store.described_taxon) USING (dataset, bin)
WHERE dataset = $dataset AND label IS NOT NULL
    AND (role = 'truth' OR (role = 'run' AND kind = 'taxon'));

CREATE OR REPLACE TEMP TABLE labelled_dataset AS SELECT $dataset AS dataset;

CREATE OR REPLACE TEMP VIEW taxon_in_use AS
SELECT label, lineage FROM _store.taxon WHERE dataset = (FROM labelled_dataset);

-- A row per bin and rank. Within a rank, `taxon` tells the taxa apart; names may recur in NCBI.
CREATE OR REPLACE TEMP VIEW ancestor AS
SELECT binning_id, bin_id, rank, depth, taxid, name, coalesce(taxid::VARCHAR, name) AS taxon
FROM labelled_bin
JOIN (SELECT label, unnest(lineage, recursive := true) FROM taxon_in_use) USING (label);

CREATE OR REPLACE TEMP VIEW unknown_bin AS
FROM labelled_bin SEMI JOIN (FROM taxon_in_use WHERE lineage IS NULL) USING (label);

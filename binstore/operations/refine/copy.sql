-- Store the run $parent again as $child, without the memberships in the table `outlier`.

INSERT INTO _store.binning BY NAME
SELECT
    $child AS binning_id, sample_id, role, $name AS run, failed, tool, version, run AS parent,
    map_concat(parameters, map($keys::VARCHAR[], $settings::VARCHAR[])) AS parameters,
    $format AS format, $now AS ingested_at
FROM _store.binning
WHERE binning_id = $parent;

INSERT INTO _store.membership
SELECT $child, bin_id, contig_id, copies, bin_id = min(bin_id) OVER (PARTITION BY contig_id)
FROM _store.membership
ANTI JOIN outlier USING (bin_id, contig_id)
WHERE binning_id = $parent;

-- CheckM's estimates were for the bins as they stood.
INSERT INTO _store.bin BY NAME
SELECT $child AS binning_id, bin_id, bin, taxon
FROM _store.bin
SEMI JOIN (FROM _store.membership WHERE binning_id = $child) USING (bin_id)
WHERE binning_id = $parent
ORDER BY bin_id;

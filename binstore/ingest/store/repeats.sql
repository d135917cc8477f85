-- Give a contig one row per bin in the binnings that repeat some, and mark its first bin.
-- Reads repeating. Creates folded.

CREATE OR REPLACE TEMP TABLE folded AS
SELECT
    binning_id, bin_id, contig_id,
    if($count_copies, count(*), 1) AS copies,
    bin_id = min(bin_id) OVER (PARTITION BY binning_id, contig_id) AS is_first
FROM _store.membership
SEMI JOIN repeating USING (binning_id)
GROUP BY binning_id, bin_id, contig_id;

DELETE FROM _store.membership WHERE binning_id IN (FROM repeating);

INSERT INTO _store.membership BY NAME FROM folded ORDER BY binning_id;

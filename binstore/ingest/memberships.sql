-- Store the bins, and the rows of `linked` with repeats folded.

INSERT INTO _store.bin BY NAME
SELECT binning_id, bin_id, bin, taxon
FROM label
WHERE is_bin
ORDER BY binning_id, bin_id;

-- Bitmaps find the few binnings with a repeat ten times faster than grouping all rows would.
CREATE OR REPLACE TEMP TABLE repeating AS
SELECT DISTINCT binning_id
FROM linked
GROUP BY binning_id, contig_id >> 12
HAVING count(*) > bit_count(bitstring_agg(contig_id & 4095, 0, 4095));

INSERT INTO _store.membership
SELECT binning_id, bin_id, contig_id, 1, true FROM linked ANTI JOIN repeating USING (binning_id);

CREATE OR REPLACE TEMP TABLE folded AS
SELECT
    binning_id, bin_id, contig_id,
    if($count_copies, count(*), 1) AS copies,
    bin_id = min(bin_id) OVER (PARTITION BY binning_id, contig_id) AS is_first
FROM linked
SEMI JOIN repeating USING (binning_id)
GROUP BY binning_id, bin_id, contig_id;

INSERT INTO _store.membership FROM folded ORDER BY binning_id;

UPDATE _store.binning SET has_lengths = true
WHERE binning_id IN (SELECT binning_id FROM label WHERE n_lengths > 0);

-- Store the bins and memberships of the binnings $first to $last. List those that repeat a contig.
-- Reads label, known_member, new_contig and repeated_row. Creates repeating.

INSERT INTO _store.bin BY NAME
SELECT binning_id, bin_id, bin, taxon FROM label WHERE is_bin ORDER BY binning_id, bin_id;

INSERT INTO _store.membership BY NAME
SELECT *, 1 AS copies, true AS is_first
FROM (
    FROM known_member
    UNION ALL
    SELECT binning_id, bin_id, contig_id FROM new_contig
    UNION ALL
    SELECT binning_id, bin_id, contig_id FROM repeated_row
);

UPDATE _store.binning SET has_lengths = true
WHERE binning_id IN (SELECT binning_id FROM label WHERE n_lengths > 0);

-- Bitmaps find the few binnings with a repeat ten times faster than grouping all rows would.
CREATE OR REPLACE TEMP TABLE repeating AS
SELECT DISTINCT binning_id
FROM _store.membership
WHERE binning_id BETWEEN $first AND $last
GROUP BY binning_id, contig_id >> 12
HAVING count(*) > bit_count(bitstring_agg(contig_id & 4095, 0, 4095));

FROM repeating;

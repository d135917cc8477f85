CREATE OR REPLACE VIEW _store.named_contig AS
SELECT binning_id, contig_id FROM _store.membership
UNION ALL
SELECT binning_id, contig_id FROM _store.alignment;

COMMENT ON VIEW _store.named_contig IS 'One row per mention of a contig by a binning. A truth with positions also names contigs that it does not label.';

CREATE OR REPLACE VIEW _store.position_digest AS
SELECT binning_id, sum(digest::HUGEINT) AS positions
FROM (
    SELECT binning_id, hash((contig, contig_start, contig_stop, sequence_id, start, stop)::VARCHAR) AS digest
    FROM _store.alignment JOIN _store.contig USING (contig_id)
    UNION ALL
    SELECT binning_id, hash((bin, sequence_id, sequence, length)::VARCHAR)
    FROM _store.reference_sequence JOIN _store.bin USING (binning_id, bin_id)
    UNION ALL
    SELECT binning_id, hash((bin_id, level, clade)::VARCHAR) FROM _store.clade
)
GROUP BY binning_id;

COMMENT ON VIEW _store.position_digest IS 'One row per truth with positions.';
COMMENT ON COLUMN _store.position_digest.positions IS 'A hash that tells whether two truths have the same genomes and alignments.';

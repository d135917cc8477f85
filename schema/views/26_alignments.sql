CREATE OR REPLACE VIEW alignments AS
SELECT
    dataset, sample, assembly, contig, contig.length, contig_start + 1 AS contig_start,
    contig_stop AS contig_end, bin AS genome, sequence, start + 1 AS sequence_start,
    stop AS sequence_end
FROM _store.alignment
JOIN _store.named_binning USING (binning_id)
JOIN _store.contig USING (contig_id)
JOIN _store.reference_sequence USING (binning_id, sequence_id)
JOIN _store.bin USING (binning_id, bin_id);

COMMENT ON VIEW alignments IS 'One row per stretch of a contig that lies on a true genome, in truths that have positions.';
COMMENT ON COLUMN alignments.contig_start IS 'First position of the stretch on the contig, counted from 1.';
COMMENT ON COLUMN alignments.contig_end IS 'Its last position on the contig.';
COMMENT ON COLUMN alignments.genome IS 'The genome that it lies on.';
COMMENT ON COLUMN alignments.sequence_start IS 'Its first position on the sequence of that genome, counted from 1.';
COMMENT ON COLUMN alignments.sequence_end IS 'Its last position on that sequence.';

-- Where the contigs of a truth lie on its genomes. Stretches start at 0 and end before their stop.

CREATE TABLE _store.reference_sequence (
    binning_id INTEGER NOT NULL,
    sequence_id INTEGER NOT NULL,
    bin_id INTEGER NOT NULL,
    sequence VARCHAR NOT NULL,
    length BIGINT
);
COMMENT ON TABLE _store.reference_sequence IS 'One row per chromosome, plasmid or other sequence of a genome, in a truth that has positions.';
COMMENT ON COLUMN _store.reference_sequence.sequence_id IS 'Number of the sequence in its truth.';
COMMENT ON COLUMN _store.reference_sequence.sequence IS 'Name of the reference sequence.';

CREATE TABLE _store.alignment (
    binning_id INTEGER NOT NULL USING COMPRESSION rle,
    contig_id INTEGER NOT NULL USING COMPRESSION bitpacking,
    contig_start BIGINT USING COMPRESSION bitpacking,
    contig_stop BIGINT USING COMPRESSION bitpacking,
    sequence_id INTEGER USING COMPRESSION bitpacking,
    start BIGINT USING COMPRESSION bitpacking,
    stop BIGINT USING COMPRESSION bitpacking
);
COMMENT ON TABLE _store.alignment IS 'One row per stretch of a contig that lies on a reference sequence. A contig of the truth that lies on none has a row of NULLs.';
COMMENT ON COLUMN _store.alignment.contig_start IS 'Bases of the contig before the stretch.';
COMMENT ON COLUMN _store.alignment.contig_stop IS 'Last position of the stretch on the contig, counted from 1.';
COMMENT ON COLUMN _store.alignment.start IS 'Bases of the reference sequence before the stretch.';
COMMENT ON COLUMN _store.alignment.stop IS 'Last position of the stretch on the reference sequence, counted from 1.';

CREATE TABLE _store.clade (
    binning_id INTEGER NOT NULL,
    bin_id INTEGER NOT NULL,
    level INTEGER NOT NULL,
    clade VARCHAR NOT NULL
);
COMMENT ON TABLE _store.clade IS 'One row per genome of a BinBencher reference and level of its taxonomy.';
COMMENT ON COLUMN _store.clade.level IS 'Steps from the genome up to the clade.';
COMMENT ON COLUMN _store.clade.clade IS 'Name of the clade.';

CREATE TABLE _store.reference_fit (
    scoring VARCHAR NOT NULL USING COMPRESSION dict_fsst,
    binning_id INTEGER NOT NULL USING COMPRESSION rle,
    bin_id INTEGER NOT NULL USING COMPRESSION rle,
    genome_id INTEGER NOT NULL USING COMPRESSION bitpacking,
    covered_bp BIGINT NOT NULL USING COMPRESSION bitpacking,
    contig_bp BIGINT NOT NULL USING COMPRESSION bitpacking
);
COMMENT ON TABLE _store.reference_fit IS 'One row per scoring, bin and genome on which a contig of the bin lies.';
COMMENT ON COLUMN _store.reference_fit.covered_bp IS 'Positions of the genome that the bin covers, each once.';
COMMENT ON COLUMN _store.reference_fit.contig_bp IS 'Whole length of the bin''s contigs that lie on the genome.';

-- Contigs, and the binnings that group them.

CREATE TABLE _store.contig (
    sample_id INTEGER NOT NULL,
    contig_id INTEGER NOT NULL,
    contig VARCHAR NOT NULL USING COMPRESSION zstd,
    length BIGINT,
    coverage DOUBLE,
    gc DOUBLE
);
COMMENT ON TABLE _store.contig IS 'One row per contig (or read) that any file of a sample names.';
COMMENT ON COLUMN _store.contig.contig_id IS 'Key of the contig across all samples. Its order means nothing.';
COMMENT ON COLUMN _store.contig.contig IS 'Name of the contig, up to the first space.';
COMMENT ON COLUMN _store.contig.length IS 'Length in bp; NULL if no file gave it.';
COMMENT ON COLUMN _store.contig.coverage IS 'Mean read depth, from a depth table or an assembly graph.';
COMMENT ON COLUMN _store.contig.gc IS 'Share of G and C among the bases A, C, G and T, 0 to 1.';

CREATE TABLE _store.binning (
    binning_id INTEGER NOT NULL,
    sample_id INTEGER NOT NULL,
    role VARCHAR NOT NULL,
    run VARCHAR NOT NULL,
    failed BOOLEAN NOT NULL DEFAULT false,
    has_memberships BOOLEAN NOT NULL DEFAULT true,
    is_joint BOOLEAN NOT NULL DEFAULT false,
    tool VARCHAR,
    version VARCHAR,
    parameters MAP(VARCHAR, VARCHAR) NOT NULL DEFAULT MAP {},
    parent VARCHAR,
    label_rank VARCHAR,
    wall_seconds DOUBLE,
    cpu_seconds DOUBLE,
    memory_mib DOUBLE,
    has_lengths BOOLEAN NOT NULL DEFAULT false,
    format VARCHAR,
    source_path VARCHAR,
    source_sha256 VARCHAR,
    fingerprint VARCHAR,
    options VARCHAR,
    had_reference BOOLEAN,
    n_siblings INTEGER NOT NULL DEFAULT 1,
    ingested_at TIMESTAMP NOT NULL
);
COMMENT ON TABLE _store.binning IS 'One row per sample, role and run. A binning whose bins change gets a new key.';
COMMENT ON COLUMN _store.binning.binning_id IS 'Key of the binning.';
COMMENT ON COLUMN _store.binning.role IS 'run, truth, or contigs: a list of the whole assembly, kept as one bin.';
COMMENT ON COLUMN _store.binning.run IS 'Label of the run. The same label in several samples is the same run.';
COMMENT ON COLUMN _store.binning.failed IS 'The tool was run and gave no result.';
COMMENT ON COLUMN _store.binning.has_memberships IS 'False for a run that is known only from reports on its bins.';
COMMENT ON COLUMN _store.binning.is_joint IS 'The tool binned this sample together with others, with which it shares its cost.';
COMMENT ON COLUMN _store.binning.tool IS 'Name of the binner.';
COMMENT ON COLUMN _store.binning.version IS 'Version of the binner.';
COMMENT ON COLUMN _store.binning.parameters IS 'Free parameters of the run, as text by name.';
COMMENT ON COLUMN _store.binning.parent IS 'The run that this one was refined from.';
COMMENT ON COLUMN _store.binning.label_rank IS 'For a truth of taxonomic labels, the rank whose taxa stand for genomes.';
COMMENT ON COLUMN _store.binning.wall_seconds IS 'Elapsed time of the run, in seconds.';
COMMENT ON COLUMN _store.binning.cpu_seconds IS 'User and system time of the run, in seconds.';
COMMENT ON COLUMN _store.binning.memory_mib IS 'Peak resident memory of the run, in MiB.';
COMMENT ON COLUMN _store.binning.has_lengths IS 'The source gave lengths, which later files must agree with.';
COMMENT ON COLUMN _store.binning.format IS 'The format that the source was read as.';
COMMENT ON COLUMN _store.binning.source_path IS 'The file or folder that was read.';
COMMENT ON COLUMN _store.binning.source_sha256 IS 'SHA-256 of the file, or of the names and hashes of a folder''s bins.';
COMMENT ON COLUMN _store.binning.fingerprint IS 'The role, label, sample and assembly that the command gave the source, as canonical JSON.';
COMMENT ON COLUMN _store.binning.options IS 'The options that the source was read with, as canonical JSON without the defaults; NULL if unknown.';
COMMENT ON COLUMN _store.binning.had_reference IS 'The dataset had a truth or an assembly to read the source against.';
COMMENT ON COLUMN _store.binning.n_siblings IS 'How many binnings the source held.';
COMMENT ON COLUMN _store.binning.ingested_at IS 'When the source was read, in UTC.';

CREATE TABLE _store.bin (
    binning_id INTEGER NOT NULL,
    bin_id INTEGER NOT NULL,
    bin VARCHAR NOT NULL,
    taxon VARCHAR
);
COMMENT ON TABLE _store.bin IS 'One row per bin of a binning. The bins of a truth are its genomes.';
COMMENT ON COLUMN _store.bin.bin_id IS 'Number of the bin in its binning, rising in byte order of the names.';
COMMENT ON COLUMN _store.bin.bin IS 'Name of the bin.';
COMMENT ON COLUMN _store.bin.taxon IS 'The taxon that the file gives all contigs of the bin.';

CREATE TABLE _store.genome_info (
    dataset VARCHAR NOT NULL,
    genome VARCHAR NOT NULL,
    genome_group VARCHAR,
    attributes MAP(VARCHAR, VARCHAR) NOT NULL
);
COMMENT ON TABLE _store.genome_info IS 'One row per genome that the user describes, for all samples of a dataset.';
COMMENT ON COLUMN _store.genome_info.genome IS 'Name of the genome, or of the plasmid, in the truth.';
COMMENT ON COLUMN _store.genome_info.genome_group IS 'The group that the user puts the genome in.';
COMMENT ON COLUMN _store.genome_info.attributes IS 'What else the user says about the genome, as text by name.';

CREATE TABLE _store.side_file (dataset VARCHAR, source_path VARCHAR NOT NULL);
COMMENT ON TABLE _store.side_file IS 'One row per other file that was read, such as a sheet or a table of costs.';

-- Naming the compression spares DuckDB from trying them all on the largest table.
CREATE TABLE _store.membership (
    binning_id INTEGER NOT NULL USING COMPRESSION rle,
    bin_id INTEGER NOT NULL USING COMPRESSION bitpacking,
    contig_id INTEGER NOT NULL USING COMPRESSION bitpacking,
    copies INTEGER NOT NULL USING COMPRESSION rle,
    is_first BOOLEAN NOT NULL USING COMPRESSION rle
);
COMMENT ON TABLE _store.membership IS 'One row per contig in a bin.';
COMMENT ON COLUMN _store.membership.copies IS 'How often the bin lists the contig; 1 except in plasmid datasets.';
COMMENT ON COLUMN _store.membership.is_first IS 'This is the first, by name, of the contig''s bins in the binning.';

-- What was read from files. The views are the interface; _store changes only with the format version.
--
-- There are no key constraints, whose indexes would cost more than the load itself; the tests check
-- the keys. Removing, rescoring and merging find a row's owner by column name: dataset, sample_id,
-- binning_id (or binning_a and binning_b), contig_id and scoring.

CREATE SCHEMA _store;

CREATE TABLE _store.meta (
    format_version INTEGER NOT NULL,
    binstore_version VARCHAR NOT NULL,
    code_digest VARCHAR NOT NULL
);
COMMENT ON TABLE _store.meta IS 'One row, which marks the file as a binstore database.';
COMMENT ON COLUMN _store.meta.format_version IS 'Version of the file format.';
COMMENT ON COLUMN _store.meta.binstore_version IS 'The binstore release that defined the tables.';
COMMENT ON COLUMN _store.meta.code_digest IS 'Hash of that release''s schema and scoring code. A release with another one scores the file again.';

CREATE TABLE _store.dataset (dataset VARCHAR NOT NULL, kind VARCHAR NOT NULL);
COMMENT ON TABLE _store.dataset IS 'One row per dataset.';
COMMENT ON COLUMN _store.dataset.dataset IS 'Name of the dataset.';
COMMENT ON COLUMN _store.dataset.kind IS 'What the bins stand for: genome, plasmid or taxon.';

CREATE TABLE _store.sample (
    sample_id INTEGER NOT NULL,
    dataset VARCHAR NOT NULL,
    sample VARCHAR NOT NULL,
    assembly VARCHAR,
    metadata MAP(VARCHAR, VARCHAR) NOT NULL DEFAULT MAP {}
);
COMMENT ON TABLE _store.sample IS 'One row per assembly, or read set, of a sample.';
COMMENT ON COLUMN _store.sample.sample_id IS 'Key of the sample''s assembly.';
COMMENT ON COLUMN _store.sample.sample IS 'Name of the sample, unique in its dataset.';
COMMENT ON COLUMN _store.sample.assembly IS 'Name of one of the sample''s assemblies; NULL if none is named.';
COMMENT ON COLUMN _store.sample.metadata IS 'What the user says about the sample, as text by name.';

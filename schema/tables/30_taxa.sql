CREATE TABLE _store.taxon (
    dataset VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    lineage STRUCT(rank VARCHAR, depth INTEGER, taxid BIGINT, name VARCHAR)[]
);
COMMENT ON TABLE _store.taxon IS 'One row per dataset and label: the part of the taxonomy that is in use.';
COMMENT ON COLUMN _store.taxon.label IS 'A taxon id or a lineage, as a file wrote it.';
COMMENT ON COLUMN _store.taxon.lineage IS 'Its taxon at each rank, from the top; NULL if the taxonomy lacks the id.';

CREATE TABLE _store.taxon_match (
    scoring VARCHAR NOT NULL,
    binning_id INTEGER NOT NULL,
    rank VARCHAR NOT NULL,
    depth INTEGER NOT NULL,
    taxid BIGINT,
    name VARCHAR NOT NULL,
    true_seq BIGINT NOT NULL,
    true_bp BIGINT NOT NULL,
    assigned_seq BIGINT NOT NULL,
    assigned_bp BIGINT NOT NULL,
    correct_seq BIGINT NOT NULL,
    correct_bp BIGINT NOT NULL,
    dropped BOOLEAN NOT NULL
);
COMMENT ON TABLE _store.taxon_match IS 'One row per scoring, run and taxon that is true or assigned.';
COMMENT ON COLUMN _store.taxon_match.rank IS 'The taxonomic rank.';
COMMENT ON COLUMN _store.taxon_match.depth IS 'Level of the rank, from 1 at the top. Sort ranks by it.';
COMMENT ON COLUMN _store.taxon_match.taxid IS 'NCBI id of the taxon; NULL in a named lineage.';
COMMENT ON COLUMN _store.taxon_match.name IS 'Name of the taxon.';
COMMENT ON COLUMN _store.taxon_match.true_seq IS 'Contigs that the truth gives the taxon.';
COMMENT ON COLUMN _store.taxon_match.true_bp IS 'Base pairs that the truth gives the taxon.';
COMMENT ON COLUMN _store.taxon_match.assigned_seq IS 'Contigs that the run gives the taxon, of those whose truth has this rank.';
COMMENT ON COLUMN _store.taxon_match.assigned_bp IS 'Base pairs of those contigs.';
COMMENT ON COLUMN _store.taxon_match.correct_seq IS 'Contigs that both give the taxon.';
COMMENT ON COLUMN _store.taxon_match.correct_bp IS 'Base pairs that both give the taxon.';

CREATE TABLE _store.taxon_score (
    scoring VARCHAR NOT NULL,
    binning_id INTEGER NOT NULL,
    rank VARCHAR NOT NULL,
    depth INTEGER NOT NULL,
    /* metrics of taxon_score */
    n_unknown BIGINT NOT NULL
);
COMMENT ON TABLE _store.taxon_score IS 'One row per scoring, run of a taxon dataset, and rank that its truth has.';
COMMENT ON COLUMN _store.taxon_score.rank IS 'The taxonomic rank.';
COMMENT ON COLUMN _store.taxon_score.n_unknown IS 'Contigs of the run whose id the taxonomy lacks. They count as unassigned at every rank.';

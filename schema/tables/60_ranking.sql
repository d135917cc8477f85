-- The leaderboards by each dataset's default metric.

CREATE TABLE _store.ranking (
    dataset VARCHAR NOT NULL,
    scoring VARCHAR NOT NULL,
    taxon_rank VARCHAR,
    rank INTEGER NOT NULL,
    run VARCHAR NOT NULL,
    assembly VARCHAR,
    entry VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,
    score DOUBLE,
    score_sd DOUBLE,
    score_low DOUBLE,
    score_high DOUBLE,
    rank_low INTEGER,
    rank_high INTEGER,
    tier INTEGER,
    tied_with VARCHAR[],
    resampled VARCHAR,
    other_ranks MAP(VARCHAR, INTEGER) NOT NULL,
    kind VARCHAR NOT NULL,
    tool VARCHAR,
    version VARCHAR,
    n_samples BIGINT NOT NULL,
    n_empty BIGINT NOT NULL,
    n_failed BIGINT NOT NULL,
    n_missing BIGINT NOT NULL,
    parent VARCHAR,
    wall_seconds DOUBLE,
    cpu_seconds DOUBLE,
    memory_mib DOUBLE,
    proven BOOLEAN,
    /* metrics of means */
    rank_sum DOUBLE,
    depth INTEGER,
    position INTEGER NOT NULL,
    basis UBIGINT NOT NULL
);
COMMENT ON TABLE _store.ranking IS 'One row per entry, scoring and taxonomic rank: its place by the default metric.';
COMMENT ON COLUMN _store.ranking.entry IS 'What competes: the run, or assembly/run where the assembly has a name.';
COMMENT ON COLUMN _store.ranking.taxon_rank IS 'The taxonomic rank that is scored; NULL except in taxon datasets.';
COMMENT ON COLUMN _store.ranking.rank IS 'Place by score, from 1. Equal scores share the better place.';
COMMENT ON COLUMN _store.ranking.metric IS 'The metric that the runs are ranked by.';
COMMENT ON COLUMN _store.ranking.score IS 'Its mean over the samples. A missing, failed or undefined result counts as the worst possible value.';
COMMENT ON COLUMN _store.ranking.score_sd IS 'Its standard deviation over the samples; NULL with one sample.';
COMMENT ON COLUMN _store.ranking.score_low IS 'Lower end of the 95% bootstrap interval of the score.';
COMMENT ON COLUMN _store.ranking.score_high IS 'Upper end of the 95% bootstrap interval of the score.';
COMMENT ON COLUMN _store.ranking.rank_low IS 'Best place in the 95% bootstrap interval of the rank.';
COMMENT ON COLUMN _store.ranking.rank_high IS 'Worst place in the 95% bootstrap interval of the rank.';
COMMENT ON COLUMN _store.ranking.tier IS 'Group of neighbours, from 1. The test tells the best of them from all later tiers.';
COMMENT ON COLUMN _store.ranking.tied_with IS 'Entries that a paired t-test with Holm''s correction cannot tell from this one at 5%.';
COMMENT ON COLUMN _store.ranking.resampled IS 'What the bootstrap draws: samples, genomes or datasets. NULL if there is no interval.';
COMMENT ON COLUMN _store.ranking.other_ranks IS 'Its place by each of the field''s other usual metrics.';
COMMENT ON COLUMN _store.ranking.n_samples IS 'Samples of the dataset that have a run and a truth with the taxonomic rank, or else estimates.';
COMMENT ON COLUMN _store.ranking.n_empty IS 'Samples in which the run finished without a bin.';
COMMENT ON COLUMN _store.ranking.n_failed IS 'Samples in which the run failed.';
COMMENT ON COLUMN _store.ranking.n_missing IS 'Samples for which the run, or the report that it is ranked by, was not ingested.';
COMMENT ON COLUMN _store.ranking.position IS 'Number of the row in its leaderboard, from 0.';
COMMENT ON COLUMN _store.ranking.basis IS 'Hash of the scores that were ranked, which tells when to rank again.';

CREATE TABLE _store.run_difference (
    dataset VARCHAR NOT NULL,
    scoring VARCHAR NOT NULL,
    taxon_rank VARCHAR,
    first_position INTEGER NOT NULL,
    second_position INTEGER NOT NULL,
    lead DOUBLE NOT NULL,
    margin DOUBLE,
    p DOUBLE NOT NULL,
    is_significant BOOLEAN NOT NULL,
    n_differing INTEGER NOT NULL
);
COMMENT ON TABLE _store.run_difference IS 'One row per pair of tested entries of a leaderboard.';
COMMENT ON COLUMN _store.run_difference.first_position IS 'Position of the entry that ranks better.';
COMMENT ON COLUMN _store.run_difference.second_position IS 'Position of the other entry.';
COMMENT ON COLUMN _store.run_difference.lead IS 'The first one''s score less the second''s, on the samples that both finished.';
COMMENT ON COLUMN _store.run_difference.margin IS 'Half the width of its 95% interval.';
COMMENT ON COLUMN _store.run_difference.p IS 'Two-sided p of the paired test of just this pair.';
COMMENT ON COLUMN _store.run_difference.is_significant IS 'p is under 0.05.';
COMMENT ON COLUMN _store.run_difference.n_differing IS 'Samples, or bins of genomes, in which the two differ at all. Fewer than six cannot show a difference.';

CREATE TABLE _store.overall_ranking (
    kind VARCHAR NOT NULL,
    scoring VARCHAR NOT NULL,
    taxon_rank VARCHAR,
    rank INTEGER NOT NULL,
    run VARCHAR NOT NULL,
    assembly VARCHAR,
    entry VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,
    score DOUBLE,
    score_sd DOUBLE,
    score_low DOUBLE,
    score_high DOUBLE,
    rank_low INTEGER,
    rank_high INTEGER,
    tier INTEGER,
    tied_with VARCHAR[],
    resampled VARCHAR,
    n_datasets INTEGER NOT NULL,
    n_datasets_missing INTEGER NOT NULL,
    n_failed BIGINT NOT NULL,
    n_missing BIGINT NOT NULL,
    dataset_scores MAP(VARCHAR, DOUBLE) NOT NULL,
    position INTEGER NOT NULL
);
COMMENT ON TABLE _store.overall_ranking IS 'One row per kind, scoring, taxonomic rank, default metric and entry: its place over all datasets.';
COMMENT ON COLUMN _store.overall_ranking.n_datasets IS 'Datasets that are ranked together.';
COMMENT ON COLUMN _store.overall_ranking.n_datasets_missing IS 'Those that lack the run. Each counts as the worst possible score.';
COMMENT ON COLUMN _store.overall_ranking.dataset_scores IS 'The run''s score in each dataset; NULL where it has none.';

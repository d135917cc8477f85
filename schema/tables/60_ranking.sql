CREATE TABLE _store.ranking (
    dataset VARCHAR NOT NULL,
    scoring VARCHAR NOT NULL,
    taxon_rank VARCHAR,
    rank INTEGER NOT NULL,
    run VARCHAR NOT NULL,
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
    basis UBIGINT
);
COMMENT ON TABLE _store.ranking IS 'One row per run, scoring and taxonomic rank: its place by the default metric.';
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
COMMENT ON COLUMN _store.ranking.tied_with IS 'Runs that a paired t-test with Holm''s correction cannot tell from this one at 5%.';
COMMENT ON COLUMN _store.ranking.resampled IS 'What the bootstrap draws: samples or genomes. NULL if there is no interval.';
COMMENT ON COLUMN _store.ranking.basis IS 'Hash of the scores that were ranked, which tells when to rank again.';

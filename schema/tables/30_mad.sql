-- What the MAD filter was given, and what it did for `binstore refine` and `binstore clame`.

CREATE TABLE _store.contig_value (
    contig_id INTEGER NOT NULL,
    variable VARCHAR NOT NULL,
    value DOUBLE NOT NULL
);
COMMENT ON TABLE _store.contig_value IS 'One row per contig and variable that was loaded or computed for it.';
COMMENT ON COLUMN _store.contig_value.variable IS 'What the values are, such as degree or the title of a loaded column.';
COMMENT ON COLUMN _store.contig_value.value IS 'The contig''s value, as last loaded or computed.';

CREATE TABLE _store.mad_round (
    binning_id INTEGER NOT NULL,
    round INTEGER NOT NULL,
    parent_round INTEGER,
    bin VARCHAR,
    size INTEGER NOT NULL,
    median DOUBLE NOT NULL,
    mad DOUBLE NOT NULL,
    mean DOUBLE NOT NULL,
    sd DOUBLE,
    p DOUBLE,
    cut DOUBLE,
    cut_low DOUBLE,
    cut_high DOUBLE,
    n_removed INTEGER NOT NULL,
    stop VARCHAR
);
COMMENT ON TABLE _store.mad_round IS 'One row per look that the MAD filter took at a bin or subgraph.';
COMMENT ON COLUMN _store.mad_round.round IS 'Number of the round in its run and sample, from 0.';
COMMENT ON COLUMN _store.mad_round.parent_round IS 'The round that left this group; NULL for a first look.';
COMMENT ON COLUMN _store.mad_round.size IS 'Contigs or reads in the group, before any was removed.';
COMMENT ON COLUMN _store.mad_round.median IS 'Median of the group''s values.';
COMMENT ON COLUMN _store.mad_round.mad IS 'Their median absolute deviation, times 1.4826.';
COMMENT ON COLUMN _store.mad_round.mean IS 'Their mean.';
COMMENT ON COLUMN _store.mad_round.sd IS 'Their sample standard deviation.';
COMMENT ON COLUMN _store.mad_round.p IS '3 sd / mean, the measure of normality; NULL unless the mean is positive.';
COMMENT ON COLUMN _store.mad_round.cut IS 'How many MADs from the median make an outlier; NULL if filtering stopped here.';
COMMENT ON COLUMN _store.mad_round.cut_low IS 'The cuts so far kept only values above this; NULL if there was none.';
COMMENT ON COLUMN _store.mad_round.cut_high IS 'The cuts so far kept only values below this; NULL if there was none.';
COMMENT ON COLUMN _store.mad_round.n_removed IS 'Outliers that left in this round.';
COMMENT ON COLUMN _store.mad_round.stop IS 'Why filtering stopped here; NULL if it went on.';

CREATE TABLE _store.mad_bar (
    binning_id INTEGER NOT NULL,
    bin VARCHAR NOT NULL,
    variable VARCHAR NOT NULL,
    round INTEGER NOT NULL,
    bar_low DOUBLE NOT NULL,
    bar_high DOUBLE NOT NULL,
    n_before INTEGER NOT NULL,
    n_after INTEGER NOT NULL
);
COMMENT ON TABLE _store.mad_bar IS 'One row per bar, if not empty, of a filtered bin''s histogram.';
COMMENT ON COLUMN _store.mad_bar.bar_low IS 'Where the bar starts. A bin''s first bar also counts all values below.';
COMMENT ON COLUMN _store.mad_bar.bar_high IS 'Where the bar ends. A bin''s last bar also counts all values above.';
COMMENT ON COLUMN _store.mad_bar.n_before IS 'Values of the parent''s bin, or of the connected subgraph that the bin came from.';
COMMENT ON COLUMN _store.mad_bar.n_after IS 'Values of the finished bin.';

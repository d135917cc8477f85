-- One binning against another: two runs of a sample, or a plasmid run and its truth.

CREATE TABLE _store.comparison (
    scoring VARCHAR NOT NULL,
    binning_a INTEGER NOT NULL,
    binning_b INTEGER NOT NULL,
    dissimilarity DOUBLE, dissimilarity_lower DOUBLE, proven BOOLEAN,
    splits DOUBLE, joins DOUBLE, extra DOUBLE, missing DOUBLE, surplus DOUBLE,
    ari_bp DOUBLE, ari_seq DOUBLE,
    nmi_bp DOUBLE, nmi_seq DOUBLE,
    budget DOUBLE NOT NULL,
    divisor DOUBLE,
    is_outdated BOOLEAN NOT NULL DEFAULT false
);
COMMENT ON TABLE _store.comparison IS 'One row per scoring and pair of binnings that was compared.';
COMMENT ON COLUMN _store.comparison.binning_a IS 'Key of a run.';
COMMENT ON COLUMN _store.comparison.binning_b IS 'Key of its truth, or of a run that comes later by name.';
COMMENT ON COLUMN _store.comparison.budget IS 'The work that the search for the best matching was allowed; a unit is about a second.';
COMMENT ON COLUMN _store.comparison.divisor IS 'Sum of length^alpha over all copies on both sides; NULL if a length is unknown.';
COMMENT ON COLUMN _store.comparison.is_outdated IS 'Another release made it, so it is made again unless its budget was raised.';

CREATE TABLE _store.repeat_copy (
    scoring VARCHAR NOT NULL,
    binning_a INTEGER NOT NULL,
    binning_b INTEGER NOT NULL,
    contig_id INTEGER NOT NULL,
    bin_a INTEGER,
    bin_b INTEGER
);
COMMENT ON TABLE _store.repeat_copy IS 'One row per matched pair of copies, or unmatched copy, of a contig that both sides have and one repeats.';
COMMENT ON COLUMN _store.repeat_copy.bin_a IS 'Number of the copy''s bin in binning_a; NULL if it has no match there.';
COMMENT ON COLUMN _store.repeat_copy.bin_b IS 'Number of the copy''s bin in binning_b; NULL if it has no match there.';

-- With this stored, a view can judge one contig without adding up all the others.
CREATE TABLE _store.largest_part (
    scoring VARCHAR NOT NULL,
    binning_a INTEGER NOT NULL,
    binning_b INTEGER NOT NULL,
    bin_a INTEGER NOT NULL,
    bin_b INTEGER NOT NULL,
    leads_a BOOLEAN NOT NULL,
    leads_b BOOLEAN NOT NULL
);
COMMENT ON TABLE _store.largest_part IS 'One row per two compared bins whose shared contigs are the largest part of either. Ties go to the first name.';
COMMENT ON COLUMN _store.largest_part.bin_a IS 'Number of the bin in binning_a.';
COMMENT ON COLUMN _store.largest_part.bin_b IS 'Number of the bin in binning_b.';
COMMENT ON COLUMN _store.largest_part.leads_a IS 'It is the largest part of bin_a, and so no split.';
COMMENT ON COLUMN _store.largest_part.leads_b IS 'It is the largest part of bin_b, and so no join.';

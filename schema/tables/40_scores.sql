-- What is computed from the inputs. It is stored so that the views work without binstore.
-- Columns named after a metric take their comment from its declaration.

CREATE TABLE _store.metric (
    position INTEGER NOT NULL,
    metric VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    definition VARCHAR NOT NULL,
    minimum DOUBLE,
    maximum DOUBLE,
    better VARCHAR,
    kinds VARCHAR[] NOT NULL
);
COMMENT ON TABLE _store.metric IS 'One row per metric.';
COMMENT ON COLUMN _store.metric.position IS 'Order in which to list it.';
COMMENT ON COLUMN _store.metric.metric IS 'Name of the metric, which is its column in the views.';
COMMENT ON COLUMN _store.metric.label IS 'Short title for tables and charts.';
COMMENT ON COLUMN _store.metric.definition IS 'The formula in words.';
COMMENT ON COLUMN _store.metric.minimum IS 'Lowest possible value.';
COMMENT ON COLUMN _store.metric.maximum IS 'Highest possible value; NULL for counts.';
COMMENT ON COLUMN _store.metric.better IS 'higher or lower; NULL if the metric only describes.';
COMMENT ON COLUMN _store.metric.kinds IS 'The kinds of dataset that have it.';

CREATE TABLE _store.scoring (
    scoring VARCHAR NOT NULL,
    dataset VARCHAR,
    min_length BIGINT NOT NULL DEFAULT 0,
    alpha DOUBLE NOT NULL DEFAULT 0.5,
    drop_smallest DOUBLE NOT NULL DEFAULT 0,
    min_bin_size BIGINT NOT NULL DEFAULT 0,
    min_bin_contigs BIGINT NOT NULL DEFAULT 0,
    excluded_genomes VARCHAR[] NOT NULL DEFAULT [],
    selected_genomes VARCHAR[],
    truth_rank VARCHAR,
    high_quality_limits VARCHAR NOT NULL DEFAULT '>90,<5',
    medium_quality_limits VARCHAR NOT NULL DEFAULT '>50,<10',
    estimates_from VARCHAR,
    require_gunc BOOLEAN NOT NULL DEFAULT false
);
COMMENT ON TABLE _store.scoring IS 'One row per named set of settings. A row without a dataset is for all others, present and future.';
COMMENT ON COLUMN _store.scoring.scoring IS 'Name of the scoring: a set of settings.';
COMMENT ON COLUMN _store.scoring.min_length IS 'Shorter contigs leave the truth and the runs.';
COMMENT ON COLUMN _store.scoring.alpha IS 'In the dissimilarity, a length weighs length^alpha.';
COMMENT ON COLUMN _store.scoring.drop_smallest IS 'Percentage of the binned bp whose smallest bins leave avg_purity and the recovered genomes.';
COMMENT ON COLUMN _store.scoring.min_bin_size IS 'In genome datasets, bins of fewer bp are dropped, and their contigs count as unbinned.';
COMMENT ON COLUMN _store.scoring.min_bin_contigs IS 'The same for bins of fewer contigs.';
COMMENT ON COLUMN _store.scoring.excluded_genomes IS 'Genomes that leave the CAMI scores, with the bins that they lead.';
COMMENT ON COLUMN _store.scoring.selected_genomes IS 'If not NULL, all other genomes are excluded.';
COMMENT ON COLUMN _store.scoring.truth_rank IS 'If not NULL, the genomes of one taxon at this rank count as one.';
COMMENT ON COLUMN _store.scoring.high_quality_limits IS 'Estimated completeness and contamination of a high-quality MAG, in percent.';
COMMENT ON COLUMN _store.scoring.medium_quality_limits IS 'The same for a medium-quality MAG.';
COMMENT ON COLUMN _store.scoring.estimates_from IS 'The program whose estimates count; NULL for the one that covers most runs.';
COMMENT ON COLUMN _store.scoring.require_gunc IS 'A good MAG must also pass GUNC.';

INSERT INTO _store.scoring (scoring) VALUES ('default');

CREATE TABLE _store.overlap (
    scoring VARCHAR NOT NULL USING COMPRESSION dict_fsst,
    binning_id INTEGER NOT NULL USING COMPRESSION rle,
    bin_id INTEGER NOT NULL USING COMPRESSION rle,
    genome_id INTEGER NOT NULL USING COMPRESSION bitpacking,
    shared_seq BIGINT NOT NULL USING COMPRESSION bitpacking,
    shared_bp BIGINT NOT NULL USING COMPRESSION bitpacking,
    ceded_seq BIGINT NOT NULL USING COMPRESSION rle,
    ceded_bp BIGINT NOT NULL USING COMPRESSION rle
);
COMMENT ON TABLE _store.overlap IS 'One row per non-zero cell of a run''s contingency table with the truth.';
COMMENT ON COLUMN _store.overlap.genome_id IS 'Number of the genome in genome_score.';
COMMENT ON COLUMN _store.overlap.shared_seq IS 'Contigs that the bin and the genome share.';
COMMENT ON COLUMN _store.overlap.shared_bp IS 'Base pairs that the bin and the genome share.';
COMMENT ON COLUMN _store.overlap.ceded_seq IS 'Those of the shared contigs that also belong to a genome which shares more with the bin.';
COMMENT ON COLUMN _store.overlap.ceded_bp IS 'Base pairs of those contigs.';

CREATE TABLE _store.bin_score (
    scoring VARCHAR NOT NULL,
    binning_id INTEGER NOT NULL,
    bin_id INTEGER NOT NULL,
    size_seq BIGINT NOT NULL,
    size_bp BIGINT,
    judged_seq BIGINT NOT NULL,
    judged_bp BIGINT,
    genome_id INTEGER,
    shared_seq BIGINT NOT NULL,
    shared_bp BIGINT NOT NULL,
    n_genomes INTEGER NOT NULL,
    excluded BOOLEAN NOT NULL,
    dropped BOOLEAN NOT NULL,
    grade TINYINT NOT NULL,
    aligned_bp BIGINT,
    mapped_bp BIGINT,
    reference_genome_id INTEGER,
    part_bp BIGINT,
    reference_purity DOUBLE,
    reference_completeness DOUBLE,
    assembly_completeness DOUBLE
);
COMMENT ON TABLE _store.bin_score IS 'One row per scoring and bin, with the genome that gives it most bp.';
COMMENT ON COLUMN _store.bin_score.size_seq IS 'Contigs in the bin.';
COMMENT ON COLUMN _store.bin_score.size_bp IS 'Base pairs in the bin; NULL if a length is unknown.';
COMMENT ON COLUMN _store.bin_score.judged_seq IS 'Contigs of the bin whose origin is known: those in the truth, or all in plasmid datasets.';
COMMENT ON COLUMN _store.bin_score.judged_bp IS 'Base pairs of those contigs.';
COMMENT ON COLUMN _store.bin_score.n_genomes IS 'Genomes that have a contig in the bin.';
COMMENT ON COLUMN _store.bin_score.excluded IS 'The scoring excludes the genome.';
COMMENT ON COLUMN _store.bin_score.dropped IS 'The scoring drops the bin as one of the smallest.';
COMMENT ON COLUMN _store.bin_score.grade IS 'The quality of the bin, or of a genome''s best one: 3 high, 2 medium, 1 low, and 0 if it does not count.';
COMMENT ON COLUMN _store.bin_score.aligned_bp IS 'Base pairs of the bin that lie on some genome; NULL if the truth has no positions.';
COMMENT ON COLUMN _store.bin_score.mapped_bp IS 'Whole length of the contigs that have such base pairs.';
COMMENT ON COLUMN _store.bin_score.reference_genome_id IS 'Number of the genome on which most of them lie, and of those the most complete.';
COMMENT ON COLUMN _store.bin_score.part_bp IS 'Base pairs of the bin that lie on that genome.';
COMMENT ON COLUMN _store.bin_score.reference_purity IS 'Share of the bin''s aligned bp that lie on the genome; NULL if the truth has no positions.';
COMMENT ON COLUMN _store.bin_score.reference_completeness IS 'Positions of the genome that the bin covers, each once, over its size. If that is unknown, over the positions that any contig covers.';
COMMENT ON COLUMN _store.bin_score.assembly_completeness IS 'Those positions over assembled_bp.';

CREATE TABLE _store.genome_score (
    scoring VARCHAR NOT NULL,
    binning_id INTEGER NOT NULL,
    genome_id INTEGER NOT NULL,
    genome VARCHAR NOT NULL,
    size_seq BIGINT NOT NULL,
    size_bp BIGINT NOT NULL,
    bin_id INTEGER,
    shared_seq BIGINT NOT NULL,
    shared_bp BIGINT NOT NULL,
    n_bins INTEGER NOT NULL,
    excluded BOOLEAN NOT NULL,
    grade TINYINT NOT NULL,
    own_seq BIGINT NOT NULL,
    own_bp BIGINT NOT NULL,
    own_binned_seq BIGINT NOT NULL,
    own_binned_bp BIGINT NOT NULL,
    own_right_seq BIGINT NOT NULL,
    own_right_bp BIGINT NOT NULL,
    weight_bp BIGINT NOT NULL,
    recovery DOUBLE NOT NULL,
    recovery_bin_id INTEGER,
    lost_mixed DOUBLE NOT NULL,
    lost_split DOUBLE NOT NULL,
    lost_unbinned DOUBLE NOT NULL,
    lost_unassembled DOUBLE NOT NULL,
    reference_bp BIGINT,
    assembled_bp BIGINT NOT NULL,
    binned_bp BIGINT NOT NULL,
    held_bp BIGINT NOT NULL,
    max_grade TINYINT,
    reference_bin_id INTEGER,
    reference_purity DOUBLE,
    reference_completeness DOUBLE,
    assembly_completeness DOUBLE
);
COMMENT ON TABLE _store.genome_score IS 'One row per scoring, run and genome, with the bin that holds most of its bp.';
COMMENT ON COLUMN _store.genome_score.size_seq IS 'Contigs of the genome.';
COMMENT ON COLUMN _store.genome_score.size_bp IS 'Base pairs of the genome.';
COMMENT ON COLUMN _store.genome_score.n_bins IS 'Bins that hold a part of the genome.';
COMMENT ON COLUMN _store.genome_score.own_seq IS 'Contigs that have this genome as their first, so that sums count a contig of several genomes once.';
COMMENT ON COLUMN _store.genome_score.own_bp IS 'Base pairs of those contigs.';
COMMENT ON COLUMN _store.genome_score.own_binned_seq IS 'Those of them that are in some bin.';
COMMENT ON COLUMN _store.genome_score.own_binned_bp IS 'Base pairs of the binned ones.';
COMMENT ON COLUMN _store.genome_score.own_right_seq IS 'Those of them that are in a bin led by one of their genomes.';
COMMENT ON COLUMN _store.genome_score.own_right_bp IS 'Base pairs of the rightly binned ones.';
COMMENT ON COLUMN _store.genome_score.weight_bp IS 'The size that recovery is measured against and weighed by.';
COMMENT ON COLUMN _store.genome_score.recovery IS 'How well one bin matches the genome: 1 if it is perfect, and 0 if it is half wrong or worse.';
COMMENT ON COLUMN _store.genome_score.recovery_bin_id IS 'Number of that bin; NULL if the recovery is 0.';
COMMENT ON COLUMN _store.genome_score.lost_mixed IS 'The part of 1 - recovery that is due to other genomes in its bin.';
COMMENT ON COLUMN _store.genome_score.lost_split IS 'The part that is due to its contigs in other bins.';
COMMENT ON COLUMN _store.genome_score.lost_unbinned IS 'The part that is due to its contigs in no bin.';
COMMENT ON COLUMN _store.genome_score.lost_unassembled IS 'The part that is due to stretches of its reference that are in no contig.';
COMMENT ON COLUMN _store.genome_score.reference_bp IS 'Size of the whole genome; NULL if the truth knows only its contigs.';
COMMENT ON COLUMN _store.genome_score.assembled_bp IS 'Positions of the genome that some contig covers. Without positions, the base pairs of its contigs.';
COMMENT ON COLUMN _store.genome_score.binned_bp IS 'Those of them that some bin covers.';
COMMENT ON COLUMN _store.genome_score.held_bp IS 'The most of them that one bin covers.';
COMMENT ON COLUMN _store.genome_score.max_grade IS 'The grade of a pure bin that covers them all; NULL if the truth has no positions.';
COMMENT ON COLUMN _store.genome_score.reference_bin_id IS 'Number of the bin that covers most of them.';

CREATE TABLE _store.score (
    scoring VARCHAR NOT NULL,
    binning_id INTEGER NOT NULL,
    /* metrics of score */
    proven BOOLEAN
);
COMMENT ON TABLE _store.score IS 'One row per scoring and run that did not fail. A run without one is waiting to be scored.';
COMMENT ON COLUMN _store.score.proven IS 'The dissimilarity is proven optimal. If false, it is only an upper bound.';

CREATE OR REPLACE MACRO binbencher_counts(min_recall, min_precision) AS TABLE
WITH scored AS (
    SELECT dataset, sample, assembly, run, scoring, binning_id, truth_id, min_length
    FROM _store.score
    JOIN _store.named_binning USING (binning_id)
    JOIN main.scorings USING (dataset, scoring)
    WHERE truth_id IN (SELECT binning_id FROM _store.reference_sequence) AND truth_rank IS NULL
),

included AS (
    SELECT DISTINCT scoring, truth_id, genome_id, reference_bp, assembled_bp
    FROM _store.genome_score
    JOIN scored USING (scoring, binning_id)
    WHERE NOT excluded
),

-- An excluded genome is in no clade, so its contigs contaminate at every rank.
clade AS (
    SELECT
        scoring, truth_id, genome_id, level,
        dense_rank() OVER (ORDER BY scoring, truth_id, level, clade) AS clade_id
    FROM included
    JOIN _store.clade ON (binning_id, bin_id) = (truth_id, genome_id)
),

fit AS NOT MATERIALIZED (
    FROM _store.reference_fit JOIN (SELECT scoring, binning_id, truth_id FROM scored) USING (scoring, binning_id)
),

-- A clade has the recall of its best genome, so only these bins and genomes can pass.
complete AS (
    SELECT
        scoring, binning_id, truth_id, bin_id, genome_id, basis, mapped_bp,
        covered_bp / (covered_bp + mapped_bp - contig_bp) AS genome_precision
    FROM fit
    JOIN included USING (scoring, truth_id, genome_id)
    JOIN (SELECT scoring, binning_id, bin_id, mapped_bp FROM _store.bin_score) USING (scoring, binning_id, bin_id)
    JOIN (VALUES ('genome'), ('assembly')) AS bases (basis)
        ON covered_bp / CASE basis WHEN 'genome' THEN reference_bp ELSE assembled_bp END >= min_recall
),

candidate AS (
    SELECT DISTINCT scoring, binning_id, truth_id, bin_id, level, clade_id, basis, mapped_bp
    FROM complete
    JOIN clade USING (scoring, truth_id, genome_id)
),

-- Only BinBencher's references have clades, and they label a contig with each genome that it lies on.
shared AS MATERIALIZED (
    SELECT DISTINCT contig_id, length
    FROM _store.membership
    JOIN _store.contig USING (contig_id)
    WHERE NOT is_first AND binning_id IN (SELECT truth_id FROM clade)
),

-- A contig that lies on several genomes of a clade is in the fit of each, but counts once.
repeat AS (
    SELECT scoring, contig_id, clade_id, (count(*) - 1) * length AS surplus_bp
    FROM _store.membership
    JOIN shared USING (contig_id)
    JOIN clade ON (binning_id, bin_id) = (truth_id, genome_id)
    GROUP BY scoring, contig_id, clade_id, length
    HAVING count(*) > 1
),

shared_member AS MATERIALIZED (
    SELECT scoring, binning_id, bin_id, contig_id
    FROM _store.membership
    JOIN shared USING (contig_id)
    JOIN scored USING (binning_id)
    WHERE length >= min_length
),

in_clade AS (
    SELECT binning_id, bin_id, clade_id, sum(bp) AS clade_bp
    FROM (
        SELECT binning_id, bin_id, clade_id, contig_bp AS bp
        FROM fit
        JOIN clade USING (scoring, truth_id, genome_id)
        UNION ALL
        SELECT binning_id, bin_id, clade_id, -surplus_bp
        FROM shared_member
        JOIN repeat USING (scoring, contig_id)
    )
    SEMI JOIN candidate USING (binning_id, bin_id, clade_id)
    GROUP BY ALL
),

passed AS (
    SELECT scoring, binning_id, level, basis, count(DISTINCT taxon) AS n_taxa, count(DISTINCT bin_id) AS n_bins
    FROM (
        SELECT scoring, binning_id, 0 AS level, basis, genome_id AS taxon, bin_id
        FROM complete
        WHERE genome_precision >= min_precision
        UNION ALL
        SELECT scoring, binning_id, level, basis, clade_id, bin_id
        FROM candidate
        JOIN in_clade USING (binning_id, bin_id, clade_id)
        WHERE clade_bp / mapped_bp >= min_precision
    )
    GROUP BY ALL
),

counted AS (
    SELECT DISTINCT
        binning_id AS truth_id,
        unnest(CASE WHEN length IS NULL THEN ['assembly'] ELSE ['genome', 'assembly'] END) AS basis
    FROM _store.reference_sequence
),

levels AS (SELECT truth_id, 0 AS level FROM counted UNION SELECT binning_id, level FROM _store.clade)

SELECT
    dataset, sample, assembly, run, scoring, level AS rank, basis,
    coalesce(n_taxa, 0) AS recovered, coalesce(n_bins, 0) AS passing_bins
FROM scored
JOIN counted USING (truth_id)
JOIN levels USING (truth_id)
LEFT JOIN passed USING (scoring, binning_id, level, basis)
WHERE CASE
    WHEN greatest(min_recall, min_precision) <= 1 THEN true
    ELSE error('binbencher_counts() takes fractions, such as binbencher_counts(0.9, 0.95), not percentages')
END
ORDER BY ALL;

COMMENT ON MACRO TABLE binbencher_counts IS 'One row per run, sample, scoring, rank (0 for genomes) and basis of recall (genome or assembly): as BinBencher counts them, the genomes or clades that some bin recovers with at least min_recall and min_precision, and the bins that pass with any.';

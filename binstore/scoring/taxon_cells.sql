-- Lift `cell` from the taxa that the files name to each rank, and store each taxon's counts.

CREATE OR REPLACE TEMP TABLE lifted AS
FROM ancestor WHERE binning_id IN (SELECT a FROM pair UNION SELECT b FROM pair);

-- The join on the rank leaves out the contigs that either side does not place at it.
CREATE OR REPLACE TEMP TABLE taxon_cell AS
SELECT
    a, run.rank, run.depth, run.taxid, run.name, run.taxon, truth.taxon AS true_taxon,
    sum(n_seq)::BIGINT AS n_seq, sum(n_bp)::BIGINT AS n_bp
FROM cell
JOIN lifted AS run ON (run.binning_id, run.bin_id) = (a, bin_a)
JOIN lifted AS truth ON (truth.binning_id, truth.bin_id, truth.rank) = (b, bin_b, run.rank)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE true_taxon AS
WITH size AS (
    SELECT b, bin_id, count(*) AS n_seq, sum(length) AS n_bp
    FROM reference
    JOIN _store.contig USING (contig_id)
    WHERE length >= $min_length
    GROUP BY ALL
),

placed AS (
    SELECT *, lag((depth, taxon), 1, (0, '')) OVER (PARTITION BY b, size.bin_id ORDER BY depth) AS above
    FROM size
    JOIN lifted ON (binning_id, lifted.bin_id) = (b, size.bin_id)
)

SELECT
    b, rank, depth, taxid, name, taxon, max(above)[1] AS parent_depth, max(above)[2] AS parent,
    sum(n_seq)::BIGINT AS true_seq, sum(n_bp)::BIGINT AS true_bp
FROM placed
GROUP BY b, rank, depth, taxid, name, taxon;

CREATE OR REPLACE TEMP TABLE matched_taxon AS
WITH assigned AS (
    SELECT
        a, rank, depth, taxid, name, taxon,
        sum(n_seq)::BIGINT AS assigned_seq, sum(n_bp)::BIGINT AS assigned_bp,
        sum(n_seq) FILTER (taxon = true_taxon)::BIGINT AS correct_seq,
        sum(n_bp) FILTER (taxon = true_taxon)::BIGINT AS correct_bp
    FROM taxon_cell
    GROUP BY ALL
),

judged AS (
    SELECT
        *,
        $drop_smallest > 0
            AND 100 * sum(assigned_bp) OVER (PARTITION BY a, rank ORDER BY assigned_bp, name, taxon)
                <= $drop_smallest * sum(assigned_bp) OVER (PARTITION BY a, rank) AS dropped
    FROM assigned
)

SELECT
    a, rank, depth, coalesce(judged.taxid, truth.taxid) AS taxid, name, taxon, parent_depth, parent,
    coalesce(COLUMNS('^(true|assigned|correct)_'), 0), coalesce(dropped, false) AS dropped
FROM judged
FULL JOIN (FROM true_taxon JOIN pair USING (b)) AS truth USING (a, rank, depth, name, taxon);

INSERT INTO _store.taxon_match BY NAME
SELECT $scoring AS scoring, a AS binning_id, * EXCLUDE (a, taxon, parent_depth, parent)
FROM matched_taxon
ORDER BY a, depth, rank, name, taxon;

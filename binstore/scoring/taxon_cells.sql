-- Lift `cell` from the taxa that the files name to each rank, and store each taxon's counts.
--
-- Reads scored_run, cell, genome_size and ancestor. Creates taxon_cell, with a row for each run,
-- assigned taxon and true taxon; matched_taxon, with one for each run and taxon; and scored_level,
-- which numbers the ranks of all runs.

CREATE OR REPLACE TEMP TABLE lifted AS
FROM ancestor WHERE binning_id IN (SELECT unnest([run_id, truth_id]) FROM scored_run);

-- The join on the rank leaves out the contigs that either side does not place at it.
CREATE OR REPLACE TEMP TABLE taxon_cell AS
SELECT
    run_id, run.rank, run.depth, run.taxid, run.name, run.taxon, truth.taxon AS true_taxon,
    sum(n_seq)::BIGINT AS n_seq, sum(n_bp)::BIGINT AS n_bp
FROM cell
JOIN scored_run USING (run_id)
JOIN lifted AS run ON (run.binning_id, run.bin_id) = (run_id, cell.bin_id)
JOIN lifted AS truth ON (truth.binning_id, truth.bin_id, truth.rank) = (truth_id, genome_id, run.rank)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE matched_taxon AS
WITH placed AS (
    SELECT
        *,
        lag((depth, taxon), 1, (0, '')) OVER (PARTITION BY truth_id, genome_id ORDER BY depth) AS above
    FROM genome_size
    JOIN lifted ON (binning_id, bin_id) = (truth_id, genome_id)
),

true_taxon AS (
    SELECT
        truth_id, rank, depth, taxid, name, taxon,
        max(above)[1] AS parent_depth, max(above)[2] AS parent,
        sum(size_seq)::BIGINT AS true_seq, sum(size_bp)::BIGINT AS true_bp
    FROM placed
    GROUP BY truth_id, rank, depth, taxid, name, taxon
),

assigned AS (
    SELECT
        run_id, rank, depth, taxid, name, taxon,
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
            AND 100 * sum(assigned_bp) OVER (PARTITION BY run_id, rank ORDER BY assigned_bp, name, taxon)
                <= $drop_smallest * sum(assigned_bp) OVER (PARTITION BY run_id, rank) AS dropped
    FROM assigned
)

SELECT
    row_number() OVER (ORDER BY run_id, depth, rank, name, taxon) - 1 AS taxon_row,
    dense_rank() OVER (ORDER BY run_id, depth, rank) - 1 AS level,
    run_id, rank, depth, coalesce(judged.taxid, truth.taxid) AS taxid, name, taxon, parent_depth, parent,
    coalesce(COLUMNS('^(true|assigned|correct)_'), 0), coalesce(dropped, false) AS dropped
FROM judged
FULL JOIN (FROM true_taxon JOIN scored_run USING (truth_id)) AS truth
    USING (run_id, rank, depth, name, taxon);

CREATE OR REPLACE TEMP TABLE scored_level AS SELECT DISTINCT level, run_id, rank, depth FROM matched_taxon;

INSERT INTO _store.taxon_match BY NAME
SELECT
    $scoring AS scoring, run_id AS binning_id,
    * EXCLUDE (taxon_row, level, run_id, taxon, parent_depth, parent)
FROM matched_taxon
ORDER BY taxon_row;

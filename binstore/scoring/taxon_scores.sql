-- Store the scores in level_score. Reads scored_level, cell and unknown_bin too.

INSERT INTO _store.taxon_score BY NAME
WITH unknown AS (
    SELECT run_id, sum(n_seq) AS n_unknown
    FROM cell
    SEMI JOIN unknown_bin ON (binning_id, unknown_bin.bin_id) = (run_id, cell.bin_id)
    GROUP BY run_id
)

SELECT
    $scoring AS scoring, run_id AS binning_id, rank, depth, coalesce(n_unknown, 0) AS n_unknown,
    level_score.* EXCLUDE (level)
FROM level_score
JOIN scored_level USING (level)
LEFT JOIN unknown USING (run_id)
ORDER BY level;

INSERT INTO _store.score BY NAME
SELECT $scoring AS scoring, run_id AS binning_id, count(DISTINCT bin_id) AS n_bins
FROM scored_run
LEFT JOIN cell USING (run_id)
GROUP BY run_id;

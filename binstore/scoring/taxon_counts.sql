-- One row per run and rank: the counts behind its scores, in one unit. Dropped taxa are unassigned.

WITH kept AS (
    SELECT *, assigned_seq > 0 AND NOT dropped AS is_bin, if(dropped, 0, correct_{unit}) AS correct
    FROM matched_taxon
),

taxa AS (
    SELECT
        a, rank, depth,
        list(correct) FILTER (is_bin) AS bin_shared,
        list(assigned_{unit}) FILTER (is_bin) AS bin_sizes,
        list((depth, taxon, parent_depth, parent, true_{unit}, correct)) FILTER (true_seq > 0)
            AS clades
    FROM kept
    GROUP BY a, rank, depth
),

by_true_taxon AS (
    SELECT a, rank, list(n_{unit}) AS cells, sum(n_{unit}) AS total
    FROM taxon_cell
    SEMI JOIN (FROM kept WHERE is_bin) USING (a, rank, taxon)
    GROUP BY a, rank, true_taxon
),

contingency AS (
    SELECT a, rank, flatten(list(cells)) AS cells, list(total) AS true_totals
    FROM by_true_taxon
    GROUP BY a, rank
)

SELECT a, rank, depth, coalesce(COLUMNS(* EXCLUDE (a, rank, depth)), [])
FROM taxa
LEFT JOIN contingency USING (a, rank)
ORDER BY a, depth, rank;

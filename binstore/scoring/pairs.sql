-- For each row of pair(a, b) with a b, all that the dissimilarity needs: the cells that contigs with one
-- copy on each side fill, the other shared contigs one by one, and the weights.
--
-- Weights are decimals, whose sums are exact and so the same in any order. A contig of unknown
-- length counts as 1 bp, which still tells where two runs differ but gives no score.

CREATE OR REPLACE TEMP TABLE holding AS
WITH member AS NOT MATERIALIZED (
    FROM _store.membership WHERE binning_id IN (SELECT unnest([a, b]) FROM pair)
),

repeated AS (
    SELECT binning_id, contig_id, list_sort(flatten(list(repeat([bin_id], copies)))) AS bins
    FROM member
    SEMI JOIN (FROM member WHERE copies > 1 OR NOT is_first) USING (binning_id, contig_id)
    GROUP BY ALL
),

weighed AS (
    SELECT contig_id, length, pow(coalesce(length, 1), $alpha)::DECIMAL(38, 14) AS weight
    FROM _store.contig
    WHERE sample_id IN (SELECT sample_id FROM pair) AND (length >= $min_length OR length IS NULL)
)

SELECT binning_id, contig_id, bin_id, bins, coalesce(len(bins), 1) AS n_copies, length, weight
FROM member
JOIN weighed USING (contig_id)
LEFT JOIN repeated USING (binning_id, contig_id)
WHERE is_first;

CREATE OR REPLACE TEMP TABLE shared AS
SELECT
    a, b, x.bin_id AS bin_a, y.bin_id AS bin_b,
    if(x.n_copies + y.n_copies > 2, x.contig_id, NULL) AS repeat_id,
    sum(coalesce(x.length, 1))::BIGINT AS size_bp, sum(x.weight) AS weight
FROM pair
JOIN holding AS x ON x.binning_id = a
JOIN holding AS y ON y.binning_id = b AND y.contig_id = x.contig_id
GROUP BY ALL;

WITH whole AS (
    SELECT binning_id, sum(n_copies * weight) AS weight, count(length) = count(*) AS has_lengths
    FROM holding
    GROUP BY binning_id
),

repeated AS (SELECT binning_id, contig_id, bins, n_copies FROM holding WHERE n_copies > 1),

gathered AS (
    SELECT
        a, b,
        list((bin_a, bin_b, size_bp)) FILTER (repeat_id IS NULL) AS cells,
        list((repeat_id, size_bp, coalesce(x.bins, [bin_a]), coalesce(y.bins, [bin_b])))
            FILTER (repeat_id IS NOT NULL) AS repeats,
        sum(coalesce(x.n_copies, 1) * weight) AS shared_a,
        sum(coalesce(y.n_copies, 1) * weight) AS shared_b
    FROM shared
    LEFT JOIN repeated AS x ON x.binning_id = a AND x.contig_id = repeat_id
    LEFT JOIN repeated AS y ON y.binning_id = b AND y.contig_id = repeat_id
    GROUP BY a, b
)

SELECT
    a, b, coalesce(x.has_lengths, true) AND coalesce(y.has_lengths, true),
    coalesce(cells, []), coalesce(repeats, []),
    (coalesce(x.weight, 0) - coalesce(shared_a, 0))::DOUBLE,
    (coalesce(y.weight, 0) - coalesce(shared_b, 0))::DOUBLE,
    coalesce(shared_a + shared_b, 0)::DOUBLE
FROM pair
LEFT JOIN gathered USING (a, b)
LEFT JOIN whole AS x ON x.binning_id = a
LEFT JOIN whole AS y ON y.binning_id = b
WHERE b != 0;

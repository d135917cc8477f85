{# What each bin shares with each plasmid, in the samples of `offered`. A run without any has one row. #}
cells AS (
    SELECT
        sample, entry, bin, other_bin AS plasmid,
        coalesce(min(reason), 'in place') AS error,
        sum(size_bp) AS size_bp, round(fsum(cost * list_count(errors)), 6) AS cost, bool_and(proven) AS proven
    FROM _store.matched_part
    WHERE {{ condition }} AND other_run IS NULL AND sample IN (SELECT sample FROM offered)
    GROUP BY sample, entry, bin, other_bin
),

sized AS (
    SELECT
        *, sum(size_bp) OVER (PARTITION BY sample, entry, bin) AS bin_bp,
        sum(size_bp) OVER (PARTITION BY sample, plasmid) AS plasmid_bp
    FROM cells
),

parts AS (
    SELECT
        sample, entry, status, bin, plasmid, error, size_bp, cost, sized.proven,
        dense_rank() OVER (PARTITION BY sample, entry ORDER BY bin IS NULL, bin_bp DESC, bin) AS bin_place,
        dense_rank() OVER (PARTITION BY sample ORDER BY plasmid IS NULL, plasmid_bp DESC, plasmid) AS plasmid_place
    FROM scored
    SEMI JOIN offered USING (sample)
    LEFT JOIN sized USING (sample, entry)
)

WITH sampled AS (
    SELECT
        dataset, scoring, sample, count(*) OVER () AS n_samples, greatest(1, 400 // len($runs)) AS n_shown,
        row_number() OVER (ORDER BY round(least(favg(splits), favg(joins)), 9) DESC, round(favg(joins), 9) DESC, sample) AS place
    FROM scores
    WHERE dataset = $dataset AND scoring = $scoring AND coalesce(sample = $sample, true)
    GROUP BY dataset, scoring, sample
    QUALIFY place <= n_shown
),

cells AS (
    SELECT
        sample, run, bin, other_bin AS genome,
        coalesce(min(array_to_string(errors, ', ')) FILTER (list_count(errors) > 0), 'in place') AS error,
        sum(size_bp) AS size_bp, round(fsum(cost * list_count(errors)), 9) AS cost
    FROM _store.matched_part
    SEMI JOIN sampled USING (dataset, scoring, sample)
    WHERE dataset = $dataset AND scoring = $scoring AND other_run IS NULL
    GROUP BY sample, run, bin, other_bin
),

sized AS (
    SELECT
        *, sum(size_bp) OVER (PARTITION BY sample, run, bin) AS bin_bp,
        sum(size_bp) OVER (PARTITION BY sample, genome) AS genome_bp
    FROM cells
    WHERE run IN $runs
)

SELECT
    sample, run, coalesce(bin, '(in no bin)') AS bin, coalesce(genome, '(in no plasmid)') AS plasmid,
    dense_rank() OVER (PARTITION BY sample, run ORDER BY sized.bin IS NULL, bin_bp DESC, sized.bin) AS bin_place,
    dense_rank() OVER (PARTITION BY sample ORDER BY genome IS NULL, genome_bp DESC, genome) AS plasmid_place,
    error, size_bp, cost, proven,
    if(n_samples > n_shown,
        format('Offers the {} of {:,} samples with most splits and joins.', n_shown, n_samples), NULL) AS note
FROM sized
JOIN sampled USING (sample)
JOIN scores USING (dataset, scoring, sample, run)
ORDER BY place, run, bin_place, plasmid_place

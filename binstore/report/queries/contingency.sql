{% set n_shown = [1, 60 // view.entries | length] | max %}
WITH largest AS (
    SELECT
        scoring, binning_id, bin_id, genome_id AS lead_id, judged_bp,
        row_number() OVER (PARTITION BY binning_id ORDER BY judged_bp DESC, bin_id) AS bin_place
    FROM _store.bin_score
    JOIN _store.named_binning USING (binning_id)
    WHERE {{ shown }} AND genome_id IS NOT NULL
        {% if view.n_samples > n_shown %}
        AND sample IN (SELECT DISTINCT sample FROM scores WHERE {{ shown }} ORDER BY sample LIMIT {{ n_shown }})
        {% endif %}
    QUALIFY bin_place <= 25
),

cells AS (
    SELECT *, shared_bp >= 0.02 * judged_bp OR genome_id = lead_id AS is_notable
    FROM _store.overlap
    JOIN largest USING (scoring, binning_id, bin_id)
),

-- The bins' lead genomes, then the largest of the others. Each stands by the bin with most of it.
named AS (
    SELECT
        binning_id, genome_id, is_notable,
        arg_max(bin_place, (shared_bp, -bin_place)) * 100 + row_number() OVER by_size AS genome_place
    FROM cells
    WHERE is_notable
    GROUP BY binning_id, genome_id, is_notable
    WINDOW by_size AS (
        PARTITION BY binning_id ORDER BY bool_or(genome_id = lead_id) DESC, sum(shared_bp) DESC, genome_id
    )
    QUALIFY row_number() OVER by_size <= 45
),

drawn AS (
    SELECT
        scoring, binning_id, bin_id, bin_place, named.genome_id, coalesce(genome_place, 9999) AS genome_place,
        count(*) AS n_genomes, sum(shared_bp) AS shared_bp,
        round(sum(shared_bp) / nullif(min(judged_bp), 0), 3) AS share_of_bin
    FROM cells
    LEFT JOIN named USING (binning_id, genome_id, is_notable)
    GROUP BY ALL
)

SELECT
    sample, entry, bin, bin_place, genome, coalesce(genome, 'other genomes') AS label, genome_place,
    n_genomes, drawn.shared_bp, share_of_bin,
    'Shows up to 25 bins, the largest first{% if view.n_samples > n_shown %}, for {{ n_shown }} of {{ view.n_samples }} samples{% endif %}.' AS note
FROM drawn
JOIN _store.named_binning USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
LEFT JOIN _store.genome_score USING (scoring, binning_id, genome_id)
ORDER BY sample, entry, bin_place, genome_place

{% set n_shown = [1, 60 // view.entries | length] | max %}
WITH largest AS (
    SELECT
        scoring, binning_id, bin_id, sample, entry, bin, genome AS lead_genome, judged_bp,
        row_number() OVER (PARTITION BY binning_id ORDER BY judged_bp DESC, bin_id) AS bin_place
    FROM _store.scored_bin
    WHERE {{ shown }} AND genome IS NOT NULL
        {% if view.n_samples > n_shown %}
        AND sample IN (SELECT DISTINCT sample FROM scores WHERE {{ shown }} ORDER BY sample LIMIT {{ n_shown }})
        {% endif %}
    QUALIFY bin_place <= 25
),

cells AS (
    SELECT
        largest.*, genome, overlap.shared_bp,
        overlap.shared_bp >= 0.02 * judged_bp OR genome = lead_genome AS is_notable
    FROM _store.overlap
    JOIN largest USING (scoring, binning_id, bin_id)
    JOIN _store.genome_score USING (scoring, binning_id, genome_id)
),

-- The bins' lead genomes, then the largest of the others. Each stands by the bin with most of it.
named AS (
    SELECT
        sample, entry, genome, true AS is_notable,
        arg_max(bin_place, (shared_bp, -bin_place)) * 100 + row_number() OVER by_size AS genome_place
    FROM cells
    WHERE cells.is_notable
    GROUP BY sample, entry, genome
    WINDOW by_size AS (
        PARTITION BY sample, entry
        ORDER BY bool_or(genome = lead_genome) DESC, sum(shared_bp) DESC, genome
    )
    QUALIFY row_number() OVER by_size <= 45
)

SELECT
    sample, entry, bin, bin_place, named.genome, coalesce(named.genome, 'other genomes') AS label,
    coalesce(genome_place, 9999) AS genome_place, count(*) AS n_genomes, sum(shared_bp) AS shared_bp,
    round(sum(shared_bp) / nullif(judged_bp, 0), 3) AS share_of_bin,
    'Shows up to 25 bins, the largest first{% if view.n_samples > n_shown %}, for {{ n_shown }} of {{ view.n_samples }} samples{% endif %}.' AS note
FROM cells
LEFT JOIN named USING (sample, entry, genome, is_notable)
GROUP BY sample, entry, bin, bin_place, judged_bp, named.genome, genome_place
ORDER BY sample, entry, bin_place, genome_place

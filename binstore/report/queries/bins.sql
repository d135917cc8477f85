{% set n_shown = [2000, 100 + 4000 // view.entries | length] | min %}
WITH sized AS (
    SELECT
        entry, sample, bin, {{ lead_genome }} AS genome, size_bp,
        round({{ purity }}, 3) AS purity, round({{ completeness }}, 3) AS completeness,
        row_number() OVER (PARTITION BY entry ORDER BY size_bp DESC, binning_id, bin_id) AS place
    FROM _store.scored_bin
    WHERE {{ shown }} AND quality IS NOT NULL
    QUALIFY place <= {{ n_shown + 1 }}
)

SELECT
    entry, sample, bin, genome, size_bp, purity, completeness,
    if(max(place) OVER () > {{ n_shown }}, 'Shows up to {{ n_shown }} bins of a run, the largest.', NULL) AS note
FROM sized
QUALIFY place <= {{ n_shown }}
ORDER BY entry, place

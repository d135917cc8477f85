WITH pooled AS (
    SELECT
        entry, name AS taxon, sum(true_bp) AS true_bp,
        round(sum(correct_bp) / sum(true_bp), 6) AS completeness_bp,
        round(sum(correct_bp) / nullif(sum(assigned_bp), 0), 6) AS purity_bp
    FROM taxa
    WHERE {{ shown }} AND rank = $taxon_rank
    GROUP BY entry, name
    HAVING sum(true_bp) > 0
),

placed AS (
    SELECT
        taxon, row_number() OVER (ORDER BY max(true_bp) DESC, taxon) AS place,
        count(*) OVER () AS n_taxa
    FROM pooled
    GROUP BY taxon
)

SELECT
    entry, taxon, place, true_bp, completeness_bp, purity_bp,
    if(n_taxa > 40, format('Shows the 40 largest of {:,} taxa.', n_taxa), NULL) AS note
FROM pooled
JOIN placed USING (taxon)
WHERE place <= 40
ORDER BY place, entry

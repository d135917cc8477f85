WITH pooled AS (
    SELECT
        run, taxid, name AS taxon, sum(true_bp) AS true_bp,
        sum(correct_bp) / sum(true_bp) AS completeness_bp,
        sum(correct_bp) / nullif(sum(assigned_bp), 0) AS purity_bp
    FROM taxa
    WHERE dataset = $dataset AND scoring = $scoring AND rank = $taxon_rank AND run IN $runs
    GROUP BY run, taxid, name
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
    run, taxon, place, true_bp, completeness_bp, purity_bp,
    if(n_taxa > 25, format('Shows the 25 largest of {:,} taxa.', n_taxa), NULL) AS note
FROM pooled
JOIN placed USING (taxon)
WHERE place <= 25
ORDER BY place, run, taxid

WITH found AS (
    SELECT entry, taxon AS genus, sum({{ "medium_quality_mags" if view.criteria else "classified_bins" }}) AS n_mags
    FROM mag_taxa
    WHERE {{ shown }} AND taxon_rank = 'genus'
    GROUP BY ALL
    HAVING n_mags > 0
),

placed AS (
    SELECT genus, row_number() OVER (ORDER BY sum(n_mags) DESC, genus) AS place, count(*) OVER () AS n_genera
    FROM found
    GROUP BY genus
)

SELECT
    entry, genus, place, n_mags,
    if(n_genera > 30, format('Shows the first 30 of {:,} genera.', n_genera), NULL) AS note
FROM found
JOIN placed USING (genus)
WHERE place <= 30
ORDER BY place, entry

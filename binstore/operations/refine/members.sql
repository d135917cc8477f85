-- The contigs of the run $parent that have a value of $variable, and their bins.

WITH member AS (
    FROM _store.membership JOIN _store.contig USING (contig_id) WHERE binning_id = $parent
),

loaded AS (
    FROM _store.contig_value SEMI JOIN member USING (contig_id) WHERE variable = $variable
)

SELECT
    bin_id, contig_id,
    CASE
        -- Loaded values replace the assembly's altogether, since the two may differ in scale.
        WHEN EXISTS (FROM loaded) THEN value
        WHEN $variable = 'coverage' THEN coverage
        WHEN $variable = 'gc' THEN gc
        WHEN $variable = 'length' THEN length
    END AS x
FROM member
LEFT JOIN loaded USING (contig_id)
WHERE x IS NOT NULL
ORDER BY bin_id;

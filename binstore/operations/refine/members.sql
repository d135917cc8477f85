-- The binned contigs of the parents that have a value of $variable, bin by bin in rising order.
-- `owner` is the parent's place among $parent_ids, from 0.

WITH member AS (
    FROM _store.membership
    JOIN (SELECT unnest($parent_ids) AS binning_id, unnest(range(len($parent_ids))) AS owner)
        USING (binning_id)
    JOIN _store.contig USING (contig_id)
),

loaded AS (SELECT contig_id, value FROM _store.contig_value WHERE variable = $variable),

has_loaded AS (SELECT DISTINCT binning_id FROM member SEMI JOIN loaded USING (contig_id))

SELECT
    owner, binning_id, bin_id, contig_id,
    CASE
        -- Loaded values replace the assembly's altogether, since the two may differ in scale.
        WHEN binning_id IN (FROM has_loaded) THEN value
        WHEN $variable = 'coverage' THEN coverage
        WHEN $variable = 'gc' THEN gc
        WHEN $variable = 'length' THEN length
    END AS x
FROM member
LEFT JOIN loaded USING (contig_id)
WHERE x IS NOT NULL
ORDER BY owner, bin_id, x;

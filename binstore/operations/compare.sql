-- The pairs to work on: runs not compared yet, and whatever is unproven under a smaller budget.

CREATE OR REPLACE TEMP TABLE wanted AS
WITH finished AS (
    SELECT dataset, sample_id, binning_id, run FROM _store.named_binning
    WHERE role = 'run' AND NOT failed AND kind != 'taxon' AND coalesce(dataset = $dataset, true)
),

stored AS (
    SELECT binning_a AS a, binning_b AS b, NOT proven AND budget < $budget AS may_improve
    FROM _store.comparison
    WHERE scoring = $scoring
),

every_pair AS (
    SELECT dataset, sample_id, x.binning_id AS a, y.binning_id AS b
    FROM finished AS x
    JOIN finished AS y USING (dataset, sample_id)
    WHERE x.run < y.run
)

SELECT *, true AS is_new FROM every_pair ANTI JOIN stored USING (a, b)
UNION ALL
SELECT dataset, sample_id, a, b, false FROM stored JOIN finished ON binning_id = a WHERE may_improve;

-- A scoring may exist for only some of the datasets.
DELETE FROM wanted WHERE dataset NOT IN (SELECT dataset FROM scorings WHERE scoring = $scoring);

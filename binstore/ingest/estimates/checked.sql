-- Make `checked_run`: the runs whose reports can be compared with memberships, or with one another.

CREATE OR REPLACE TEMP TABLE checked_run AS
SELECT
    binning_id, run, sample, has_memberships, binning_id IN (FROM changed_run) AS is_changed,
    first_estimator
FROM _store.named_binning
JOIN (
    SELECT
        binning_id, count(DISTINCT program) AS n_programs,
        arg_min(program, list_position(['checkm2', 'checkm', 'other', 'busco'], program)) AS first_estimator
    FROM _store.bin_report
    GROUP BY binning_id
) USING (binning_id)
WHERE (has_memberships AND (is_changed OR dataset = $dataset))
    OR (is_changed AND n_programs > 1 AND first_estimator IS NOT NULL);

FROM checked_run LIMIT 1;

-- A name is an entry, or a run. Runs on several assemblies are compared within each assembly.
CREATE OR REPLACE MACRO _store.diff_pair(old_run, new_run, samples) AS TABLE
WITH board AS (
    SELECT DISTINCT dataset, scoring, metric, assembly, run, entry
    FROM _store.ranking
    WHERE run IN (old_run, new_run) OR entry IN (old_run, new_run)
),

pair AS (
    SELECT dataset, scoring, metric, old.entry AS old_entry, new.entry AS new_entry
    FROM board AS old
    JOIN board AS new USING (dataset, scoring, metric)
    WHERE old_run IN (old.run, old.entry) AND new_run IN (new.run, new.entry)
        AND old.entry != new.entry
        AND (old.assembly IS NOT DISTINCT FROM new.assembly OR (old.entry, new.entry) = (old_run, new_run))
),

shared AS (
    SELECT
        dataset, scoring, metric AS default_metric, old_entry, new_entry, sample,
        max(binning_id) FILTER (entry = old_entry) AS old_id,
        max(binning_id) FILTER (entry = new_entry) AS new_id
    FROM pair
    JOIN _store.named_binning USING (dataset)
    LEFT JOIN _store.mag_score USING (scoring, binning_id)
    WHERE role = 'run' AND NOT failed AND entry IN (old_entry, new_entry)
        AND (len(samples) = 0 OR list_contains(samples, sample))
        AND CASE metric
            WHEN 'high_quality_mags' THEN estimated_bins IS NOT NULL
            ELSE truth_id IS NOT NULL AND has_memberships
        END
    GROUP BY ALL
    HAVING count(*) = 2
)

SELECT *, count(*) OVER (PARTITION BY dataset, scoring, old_entry, new_entry) AS n_samples FROM shared;

COMMENT ON MACRO TABLE _store.diff_pair IS 'One row per scoring, pair of entries and sample that both finished.';

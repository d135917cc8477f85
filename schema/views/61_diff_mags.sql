CREATE OR REPLACE MACRO diff_mags(old_run, new_run, samples := []::VARCHAR[]) AS TABLE
WITH pair AS (FROM _store.diff_pair(old_run, new_run, samples) WHERE default_metric = 'high_quality_mags'),

-- Two runs' MAGs are the same genome if they are in one group or, failing that, of one species.
mag AS (
    SELECT
        dataset, scoring, old_entry, new_entry, sample, n_samples,
        old_id IS NULL OR new_id IS NULL AS is_gap, binning_id IS NOT DISTINCT FROM old_id AS is_old,
        rated.estimated_quality = 'high' AS is_high, rated.quality_score, bin,
        CASE
            WHEN count(mag_group) OVER own_sample > 0 AND one.assembly_name = other.assembly_name
                THEN mag_group::VARCHAR
            ELSE classified.species
        END AS identity,
        classified.species,
        format(
            '{}, {:.1f}% complete and {:.1f}% contaminated', bin,
            100 * rated.estimated_completeness, 100 * rated.estimated_contamination
        ) AS words
    FROM (SELECT *, unnest([old_id, new_id]) AS binning_id, unnest([new_id, old_id]) AS other_id FROM pair)
    JOIN _store.rated_bin AS rated USING (scoring, binning_id)
    JOIN (SELECT binning_id, run, coalesce(assembly, '') AS assembly_name FROM _store.named_binning) AS one
        USING (binning_id)
    LEFT JOIN (SELECT binning_id AS other_id, coalesce(assembly, '') AS assembly_name FROM _store.named_binning) AS other
        USING (other_id)
    LEFT JOIN _store.classified_bin AS classified USING (binning_id, bin)
    LEFT JOIN (
        SELECT dataset, sample, scoring, run, bin, mag_group, coalesce(assembly, '') AS group_assembly
        FROM main.mag_groups
    ) USING (dataset, sample, scoring, run, bin)
    WHERE coalesce(group_assembly = one.assembly_name, true)
    WINDOW own_sample AS (PARTITION BY dataset, scoring, old_entry, sample)
),

changed AS (
    SELECT
        dataset, scoring, old_entry, new_entry, sample, n_samples, is_gap, identity,
        count(*) FILTER (is_high AND is_old) AS old, count(*) FILTER (is_high AND NOT is_old) AS new,
        arg_max(concat_ws(': ', bin, species), (is_high, quality_score, bin)) AS best,
        arg_max(words, (quality_score, bin)) FILTER (is_old) AS was,
        arg_max(words, (quality_score, bin)) FILTER (NOT is_old) AS now
    FROM mag
    GROUP BY ALL
)

SELECT
    dataset, scoring, old_entry, new_entry, sample,
    CASE WHEN identity IS NULL THEN '(unmatched MAGs)' ELSE best END AS genome,
    CASE WHEN new > old THEN 'gained' ELSE 'lost' END AS change,
    old::DOUBLE AS old, new::DOUBLE AS new, (new - old) / n_samples AS contribution,
    CASE WHEN new > old THEN 'was ' ELSE 'now ' END || CASE
        WHEN is_gap THEN 'without a result for the sample'
        WHEN identity IS NULL THEN 'fewer; memberships or GTDB-Tk''s report would tell which'
        ELSE coalesce(CASE WHEN new > old THEN was ELSE now END, 'without a good version')
    END AS reason
FROM changed
WHERE old != new
ORDER BY dataset, scoring, old_entry, abs(contribution) DESC, sample, genome;

COMMENT ON MACRO TABLE diff_mags IS 'One row per scoring, sample and genome of which two runs have a different number of high-quality MAGs, by their estimates. The contributions add up to the difference in high_quality_mags.';

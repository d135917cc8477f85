CREATE OR REPLACE MACRO diff_mags(old_run, new_run, samples := []::VARCHAR[]) AS TABLE
WITH pair AS (FROM _store.diff_pair(old_run, new_run, samples) WHERE default_metric = 'high_quality_mags'),

mag AS (
    SELECT
        dataset, scoring, old_entry, new_entry, sample, n_samples, assembly, bin, species, mag_group,
        entry = old_entry AS is_old,
        mags.estimated_quality = 'high' AS is_high, quality_score,
        format(
            '{}, {:.1f}% complete and {:.1f}% contaminated', bin,
            100 * estimated_completeness, 100 * estimated_contamination
        ) AS words
    FROM pair
    JOIN main.mags USING (dataset, scoring, sample)
    LEFT JOIN (SELECT dataset, scoring, sample, entry, bin, mag_group FROM main.mag_groups)
        USING (dataset, scoring, sample, entry, bin)
    WHERE entry IN (old_entry, new_entry)
),

-- Two MAGs are of one genome if they are in one group or, where there are no groups, of one species.
identified AS (
    SELECT
        *,
        CASE
            WHEN count(DISTINCT is_old) FILTER (mag_group IS NOT NULL) OVER own_sample = 2
                AND count(DISTINCT coalesce(assembly, '')) OVER own_sample = 1
                THEN mag_group::VARCHAR
            ELSE species
        END AS identity
    FROM mag
    WINDOW own_sample AS (PARTITION BY dataset, scoring, old_entry, sample)
),

changed AS (
    SELECT
        dataset, scoring, old_entry, new_entry, sample, n_samples, identity,
        count(*) FILTER (is_high AND is_old) AS old, count(*) FILTER (is_high AND NOT is_old) AS new,
        arg_max(concat_ws(': ', bin, species), (is_high, quality_score, bin)) AS best,
        arg_max(words, (quality_score, bin)) FILTER (is_old) AS was,
        arg_max(words, (quality_score, bin)) FILTER (NOT is_old) AS now
    FROM identified
    GROUP BY ALL
)

SELECT
    dataset, scoring, old_entry, new_entry, sample,
    CASE WHEN identity IS NULL THEN '(unmatched MAGs)' ELSE best END AS genome,
    CASE WHEN new > old THEN 'gained' ELSE 'lost' END AS change,
    old::DOUBLE AS old, new::DOUBLE AS new, (new - old) / n_samples AS contribution,
    CASE WHEN new > old THEN 'was ' ELSE 'now ' END || CASE
        WHEN identity IS NULL THEN 'fewer; it takes memberships, dRep or a named species to tell which'
        ELSE coalesce(CASE WHEN new > old THEN was ELSE now END, 'without a good version')
    END AS reason
FROM changed
WHERE old != new
ORDER BY dataset, scoring, old_entry, abs(contribution) DESC, sample, genome;

COMMENT ON MACRO TABLE diff_mags IS 'One row per scoring, sample and genome of which two runs have a different number of high-quality MAGs, by their estimates. The contributions add up to the difference in high_quality_mags.';

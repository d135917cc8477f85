CREATE OR REPLACE VIEW mag_criteria AS
WITH reported AS (
    SELECT dataset, list(program) AS programs
    FROM _store.bin_report
    JOIN _store.binning USING (binning_id)
    JOIN _store.sample USING (sample_id)
    WHERE program IN ('checkm2', 'checkm', 'other', 'busco')
    GROUP BY dataset, binning_id
),

-- All runs are judged by one program, since two programs' estimates are not comparable. Estimates
-- of unknown origin are most likely from CheckM or CheckM2, so they may stand in for either.
usual AS (
    SELECT DISTINCT ON (dataset) dataset, program AS usual_program, n_stand_ins > 0 AS has_stand_ins
    FROM (
        SELECT
            dataset, program, preference, count_if(list_contains(programs, program)) AS n_runs,
            count_if(program LIKE 'checkm%' AND list_contains(programs, 'other') AND NOT list_contains(programs, program))
                AS n_stand_ins
        FROM reported, (VALUES ('checkm2', 1), ('checkm', 2), ('other', 3), ('busco', 4)) AS known(program, preference)
        GROUP BY ALL
    )
    WHERE n_runs > 0
    ORDER BY dataset, n_runs + n_stand_ins DESC, preference
),

tier AS (
    SELECT
        dataset, scoring, is_high,
        {
            -- Estimates have 12 decimals at most, so a nudge in the 13th lets the limit itself pass.
            completeness_over: round(part.low::DOUBLE / 100, 12) - length(part.at_least) * 1e-13,
            contamination_under: round(part.top::DOUBLE / 100, 12) + length(part.at_most) * 1e-13
        } AS numbers,
        format(
            '{} {}% complete and {} {}% contaminated{}',
            CASE part.at_least WHEN '=' THEN 'at least' ELSE 'over' END, part.low,
            CASE part.at_most WHEN '=' THEN 'at most' ELSE 'under' END, part.top,
            CASE WHEN require_gunc THEN ', and passing GUNC' ELSE '' END
        ) AS words
    FROM (
        SELECT
            dataset, scoring, require_gunc, unnest([true, false]) AS is_high,
            regexp_extract(
                unnest([high_quality_limits, medium_quality_limits]),
                '>(=?)(.*),<(=?)(.*)', ['at_least', 'low', 'at_most', 'top']
            ) AS part
        FROM scorings
    )
),

tiers AS (
    SELECT
        dataset, scoring,
        first(words) FILTER (is_high) AS high_quality_rule,
        first(words) FILTER (NOT is_high) AS medium_quality_rule,
        first(numbers) FILTER (is_high) AS high, first(numbers) FILTER (NOT is_high) AS medium
    FROM tier
    GROUP BY ALL
)

SELECT
    dataset, scoring, coalesce(estimates_from, usual_program) AS estimator,
    estimates_from IS NULL AND has_stand_ins AS takes_other,
    CASE estimator WHEN 'checkm2' THEN 'CheckM2' WHEN 'checkm' THEN 'CheckM' WHEN 'busco' THEN 'BUSCO' ELSE 'the given' END
        || CASE WHEN takes_other THEN ' and other estimates' ELSE ' estimates' END AS estimates_label,
    high_quality_rule, medium_quality_rule, high, medium, require_gunc
FROM scorings
JOIN tiers USING (dataset, scoring)
JOIN usual USING (dataset);

COMMENT ON VIEW mag_criteria IS 'One row per dataset with estimates and scoring: what counts as a good MAG.';
COMMENT ON COLUMN mag_criteria.estimator IS 'The program whose estimates count: the one that the scoring names, or else the one that covers most runs.';
COMMENT ON COLUMN mag_criteria.takes_other IS 'Some runs lack that program''s report, and are judged by estimates of unknown origin.';
COMMENT ON COLUMN mag_criteria.estimates_label IS 'What to call these estimates in a sentence.';
COMMENT ON COLUMN mag_criteria.high_quality_rule IS 'What a high-quality MAG is, in words.';
COMMENT ON COLUMN mag_criteria.medium_quality_rule IS 'What a medium-quality MAG is, in words.';
COMMENT ON COLUMN mag_criteria.high IS 'The high-quality limits as fractions, to compare with > and <. An inclusive limit is moved by 1e-13.';
COMMENT ON COLUMN mag_criteria.medium IS 'The same for medium quality.';

CREATE OR REPLACE MACRO diff_genomes(old_run, new_run, samples := []::VARCHAR[]) AS TABLE
WITH pair AS (FROM _store.diff_pair(old_run, new_run, samples) WHERE default_metric = 'recovery_bp'),

side AS (
    SELECT
        dataset, pair.scoring, old_entry, new_entry, sample, n_samples, genome,
        binning_id = old_id AS is_old,
        {
            binning_id: binning_id, genome_id: genome_id, recovery: recovery,
            bin_id: coalesce(recovery_bin_id, bin_id), n_bins: n_bins,
            share: recovery * weight_bp / sum(weight_bp) OVER (PARTITION BY pair.scoring, old_entry, binning_id),
            losses: [lost_mixed, lost_split, lost_unbinned, lost_unassembled]
        } AS state
    FROM pair
    JOIN _store.genome_score ON genome_score.scoring = pair.scoring AND binning_id IN (old_id, new_id)
    WHERE NOT excluded AND weight_bp > 0
),

changed AS (
    SELECT
        * EXCLUDE (is_old, state),
        first(state) FILTER (is_old) AS was, first(state) FILTER (NOT is_old) AS now,
        coalesce(sum(state.share) FILTER (NOT is_old), 0) - coalesce(sum(state.share) FILTER (is_old), 0) AS gain
    FROM side
    GROUP BY dataset, scoring, old_entry, new_entry, sample, n_samples, genome
    HAVING abs(gain) > 1e-15
),

-- The cause is the loss that is most increased in the run that does worse.
blamed AS (
    SELECT *, ['mixed', 'split', 'unbinned', 'unassembled'][list_position(rises, list_max(rises))] AS cause
    FROM (
        SELECT
            *, CASE WHEN gain < 0 THEN now ELSE was END AS worse,
            [sign(gain) * (was.losses[n] - now.losses[n]) FOR n IN [1, 2, 3, 4]] AS rises
        FROM changed
    )
),

partner AS (
    SELECT scoring, old_entry, worse, list(name ORDER BY shared_bp DESC, name) AS names
    FROM (
        SELECT blamed.scoring, old_entry, worse, other.genome AS name, cell.shared_bp
        FROM blamed
        JOIN _store.overlap AS cell
            ON (cell.scoring, cell.binning_id, cell.bin_id) = (blamed.scoring, worse.binning_id, worse.bin_id)
        JOIN _store.genome_score AS other
            ON (other.scoring, other.binning_id, other.genome_id) = (cell.scoring, cell.binning_id, cell.genome_id)
        WHERE cause = 'mixed' AND cell.genome_id != worse.genome_id
        UNION ALL
        SELECT blamed.scoring, old_entry, worse, bin, shared_bp
        FROM blamed
        JOIN _store.overlap AS cell
            ON (cell.scoring, cell.binning_id, cell.genome_id) = (blamed.scoring, worse.binning_id, worse.genome_id)
        JOIN _store.bin USING (binning_id, bin_id)
        WHERE cause = 'split'
    )
    GROUP BY ALL
)

SELECT
    dataset, scoring, old_entry, new_entry, sample, genome,
    CASE WHEN gain > 0 THEN 'gained' ELSE 'lost' END AS change,
    was.recovery AS old, now.recovery AS new, gain / n_samples AS contribution,
    CASE WHEN gain > 0 THEN 'was ' ELSE 'now ' END || CASE
        WHEN cause IS NULL THEN 'not in the assembly'
        WHEN cause = 'unassembled' THEN 'less well assembled'
        WHEN cause = 'unbinned' AND worse.n_bins > 0 THEN 'partly unbinned'
        WHEN names IS NULL THEN cause
        ELSE CASE cause WHEN 'mixed' THEN 'mixed with ' ELSE 'split over ' END
            || array_to_string(names[:3], ', ')
            || CASE WHEN len(names) > 3 THEN format(' and {} more', len(names) - 3) ELSE '' END
    END AS reason
FROM blamed
LEFT JOIN partner USING (scoring, old_entry, worse)
ORDER BY dataset, scoring, old_entry, abs(contribution) DESC, sample, genome;

COMMENT ON MACRO TABLE diff_genomes IS 'One row per scoring, sample and genome whose recovery differs between two runs. The contributions add up to the difference in recovery_bp.';

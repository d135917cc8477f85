CREATE OR REPLACE VIEW run_differences AS
WITH both_ways AS (
    SELECT *, second_position AS old_position, first_position AS new_position, lead AS difference
    FROM _store.run_difference
    UNION ALL
    SELECT *, first_position, second_position, -lead FROM _store.run_difference
)

SELECT
    pair.dataset, pair.scoring, pair.taxon_rank, old.entry AS old_entry, new.entry AS new_entry,
    new.metric, difference, difference - margin AS difference_low,
    difference + margin AS difference_high, p, is_significant, new.resampled, n_differing
FROM both_ways AS pair
JOIN _store.ranking AS old
    ON (old.dataset, old.scoring, old.position) = (pair.dataset, pair.scoring, old_position)
    AND old.taxon_rank IS NOT DISTINCT FROM pair.taxon_rank
JOIN _store.ranking AS new
    ON (new.dataset, new.scoring, new.position) = (pair.dataset, pair.scoring, new_position)
    AND new.taxon_rank IS NOT DISTINCT FROM pair.taxon_rank;

COMMENT ON VIEW run_differences IS 'One row per ordered pair of tested entries of a leaderboard, with a test of just this pair.';
COMMENT ON COLUMN run_differences.old_entry IS 'The entry to compare with.';
COMMENT ON COLUMN run_differences.new_entry IS 'The entry that is compared with it.';
COMMENT ON COLUMN run_differences.difference IS 'The new score less the old one, on the samples that both finished.';
COMMENT ON COLUMN run_differences.difference_low IS 'Lower end of the 95% interval of the difference.';
COMMENT ON COLUMN run_differences.difference_high IS 'Upper end of that interval.';

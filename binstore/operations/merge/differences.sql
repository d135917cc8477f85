-- What both databases describe, but not alike. It is no conflict: the bins are the same.
-- Reads binning_map, and uses the macro disagree of conflicts.sql.

SELECT format('run ''{}'' of {}', ours.run, place) AS what
FROM binning_map
JOIN other._store.binning AS theirs ON theirs.binning_id = old_id
JOIN _store.binning AS ours ON ours.binning_id = new_id
WHERE theirs.tool != ours.tool OR theirs.version != ours.version
    OR theirs.wall_seconds != ours.wall_seconds OR disagree(theirs.parameters, ours.parameters)
UNION
SELECT format('sample ''{}'' in dataset ''{}''', sample, dataset)
FROM other._store.sample AS theirs
JOIN _store.sample AS ours USING (dataset, sample)
WHERE disagree(theirs.metadata, ours.metadata)
ORDER BY what;

-- Hand the cost and description of the runs $old to $new, which are the same file in other samples.
-- Returns the runs that had reports, which are about bins that are gone.

UPDATE _store.binning AS new
SET tool = coalesce(new.tool, old.tool), version = coalesce(new.version, old.version),
    parameters = map_concat(old.parameters, new.parameters),
    wall_seconds = old.wall_seconds, cpu_seconds = old.cpu_seconds, memory_mib = old.memory_mib
FROM (
    SELECT
        new_id, first(tool) AS tool, first(version) AS version, first(parameters) AS parameters,
        sum(wall_seconds / n_heirs) AS wall_seconds, sum(cpu_seconds / n_heirs) AS cpu_seconds,
        max(memory_mib) AS memory_mib
    FROM (
        SELECT *, count(*) OVER (PARTITION BY binning_id) AS n_heirs
        FROM (SELECT unnest($old::INTEGER[]) AS binning_id, unnest($new::INTEGER[]) AS new_id)
    )
    JOIN _store.binning USING (binning_id)
    GROUP BY new_id
) AS old
WHERE new.binning_id = new_id;

SELECT DISTINCT run
FROM _store.binning
SEMI JOIN _store.bin_report USING (binning_id)
WHERE binning_id IN (FROM unnest($old::INTEGER[]))
ORDER BY run;

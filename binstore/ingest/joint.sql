-- List the runs of $dataset that went to its default sample, which has no truth, although their
-- contigs start with the names of samples that it has now. Return each with its separator.
-- Where assemblies have names, a run waits for all its samples, since only they tell the assembly.
-- A run with reports or refined runs stays whole, because those are about its whole bins.

WITH binning AS MATERIALIZED (FROM _store.named_binning WHERE dataset = $dataset),

other AS (FROM binning WHERE sample != dataset),

candidate AS (
    SELECT binning_id FROM binning
    WHERE sample = dataset AND parent IS NULL AND coalesce(options, '') NOT LIKE '%"split"%'
        AND NOT EXISTS (FROM binning WHERE sample = dataset AND role != 'run')
        AND run NOT IN (SELECT run FROM other UNION SELECT parent FROM binning WHERE parent IS NOT NULL)
        AND binning_id NOT IN (SELECT binning_id FROM _store.bin_report)
),

prefix AS (
    SELECT DISTINCT
        binning_id, separator,
        if(contains(contig[2:], separator), split_part(contig, separator, 1), NULL) AS prefix
    FROM _store.membership
    SEMI JOIN candidate USING (binning_id)
    JOIN _store.contig USING (contig_id), unnest($separators::VARCHAR[]) AS _(separator)
)

SELECT DISTINCT ON (binning_id) binning_id, separator
FROM (SELECT *, prefix IN (SELECT sample FROM other) AS is_known FROM prefix)
GROUP BY binning_id, separator
HAVING count(prefix) = count(*) AND bool_or(is_known)
    AND (bool_and(is_known) OR NOT EXISTS (FROM other WHERE assembly IS NOT NULL))
ORDER BY binning_id, separator;

-- List the runs of $dataset that went to its default sample, which has no truth, although their
-- contigs start with the names of samples that it has now. Return each with its separator.
-- Where assemblies have names, a run waits until just one that fits is common to all its samples.
-- A run with reports or refined runs stays whole, because those are about its whole bins.

WITH binning AS MATERIALIZED (FROM _store.named_binning WHERE dataset = $dataset),

other AS (FROM binning WHERE sample != dataset),

candidate AS (
    SELECT binning_id, assembly FROM binning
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
),

split AS (
    SELECT binning_id, separator, list(prefix) AS samples
    FROM prefix
    GROUP BY ALL
    HAVING count(prefix) = count(*) AND bool_or(prefix IN (SELECT sample FROM other))
),

assembly AS (SELECT assembly AS name, list(DISTINCT sample) AS having_it FROM other GROUP BY ALL)

SELECT DISTINCT ON (binning_id) binning_id, separator
FROM split
JOIN candidate USING (binning_id)
WHERE NOT EXISTS (FROM assembly WHERE name IS NOT NULL) OR 1 = (
    SELECT count(*) FROM assembly
    WHERE list_has_all(having_it, samples) AND coalesce(name = candidate.assembly, true)
)
ORDER BY binning_id, separator;

-- One sentence for each thing that the databases hold under one name, but not alike.

WITH twin AS (FROM binning_map WHERE NOT is_new),

rows_of_both AS (
    SELECT twin.new_id AS binning_id, bin, taxon, contig_map.new_id AS contig_id, copies, -1 AS side
    FROM other._store.membership
    JOIN other._store.bin USING (binning_id, bin_id)
    JOIN twin ON twin.old_id = binning_id
    JOIN contig_map ON contig_map.old_id = contig_id
    UNION ALL
    SELECT binning_id, bin, taxon, contig_id, copies, 1
    FROM _store.membership
    JOIN _store.bin USING (binning_id, bin_id)
    JOIN twin ON twin.new_id = binning_id
),

unequal AS (
    SELECT binning_id
    FROM rows_of_both
    GROUP BY binning_id
    HAVING sum(side * hash(bin, taxon, contig_id, copies)::HUGEINT) != 0
)

SELECT format('dataset ''{}'' is of kind {} there and {} here', dataset, theirs.kind, ours.kind)
FROM other._store.dataset AS theirs
JOIN _store.dataset AS ours USING (dataset)
WHERE theirs.kind != ours.kind

UNION
SELECT format('scoring ''{}'' has other settings there', scoring)
FROM ((FROM earlier_scorings UNION ALL BY NAME FROM other.main.scorings) EXCEPT FROM scorings)

UNION
SELECT format(
    '{} of sample ''{}'' in dataset ''{}'' has other contigs, bins or taxa there',
    if(role = 'run', format('run ''{}''', run), 'the ' || replace(role, 'contigs', 'assembly')),
    sample, dataset
)
FROM twin
WHERE differs OR new_id IN (FROM unequal)

UNION
SELECT format(
    'sample ''{}'' in dataset ''{}'' is another assembly there: {}', sample, dataset,
    coalesce(
        format('contig ''{}'' has another length', min(contig) FILTER (length != our_length)),
        'no contig is the same'
    )
)
FROM contig_pair
JOIN sample_map ON new_id = sample_id
WHERE NOT is_new
GROUP BY sample_id, dataset, sample
HAVING bool_or(length != our_length)
    OR (count(our_id) = 0 AND sample_id IN (SELECT sample_id FROM _store.contig) AND dataset IN (
        SELECT dataset FROM _store.dataset WHERE kind != 'plasmid'))

ORDER BY ALL;

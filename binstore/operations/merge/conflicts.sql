-- One sentence for each thing that the databases hold under one name, but not alike.
-- Reads the tables of match.sql. Creates the macro disagree.

CREATE OR REPLACE TEMP MACRO disagree(a, b) AS
list_bool_or([a[name] != b[name] FOR name IN map_keys(a)]);

WITH namesake AS (FROM binning_map WHERE is_comparable),

rows_of_both AS (
    SELECT namesake.new_id AS binning_id, bin, taxon, contig_map.new_id AS contig_id, copies, -1 AS side
    FROM other._store.membership
    JOIN other._store.bin USING (binning_id, bin_id)
    JOIN namesake ON namesake.old_id = binning_id
    JOIN contig_map ON contig_map.old_id = contig_id
    UNION ALL
    SELECT binning_id, bin, taxon, contig_id, copies, 1
    FROM _store.membership
    JOIN _store.bin USING (binning_id, bin_id)
    JOIN namesake ON namesake.new_id = binning_id
),

unequal AS (
    SELECT binning_id
    FROM rows_of_both
    GROUP BY binning_id
    HAVING sum(side * hash(bin, taxon, contig_id, copies)::HUGEINT) != 0
    UNION
    SELECT new_id
    FROM namesake
    LEFT JOIN (FROM _store.position_digest SEMI JOIN namesake ON binning_id = new_id) AS ours
        ON ours.binning_id = new_id
    LEFT JOIN (FROM other._store.position_digest SEMI JOIN namesake ON binning_id = old_id) AS theirs
        ON theirs.binning_id = old_id
    WHERE ours.positions IS DISTINCT FROM theirs.positions
),

reference AS (
    SELECT true AS is_ours, sample_id, bin, length
    FROM _store.reference_sequence
    JOIN _store.bin USING (binning_id, bin_id)
    JOIN _store.binning USING (binning_id)
    UNION ALL
    SELECT false, sample_map.old_id, bin, length
    FROM other._store.reference_sequence
    JOIN other._store.bin USING (binning_id, bin_id)
    JOIN binning_map ON binning_map.old_id = binning_id AND binning_map.is_new
    JOIN sample_map ON sample_map.new_id = binning_map.sample_id
),

genome_set AS (
    SELECT is_ours, sample_id, list((bin, size_bp) ORDER BY bin) AS genomes
    FROM (SELECT is_ours, sample_id, bin, sum(length) AS size_bp FROM reference GROUP BY ALL)
    WHERE size_bp IS NOT NULL
    GROUP BY ALL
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
    '{} of {} has other contigs, bins or taxa there',
    if(role = 'run', format('run ''{}''', run), 'the ' || replace(role, 'contigs', 'assembly')),
    place
)
FROM namesake
WHERE differs OR new_id IN (FROM unequal)

UNION
SELECT format('{} is another assembly there: contig ''{}'' has another length', place, min(contig))
FROM contig_pair
JOIN sample_map ON new_id = sample_id
WHERE length != our_length
GROUP BY place

UNION
SELECT format('{} has other reference genomes than the sample''s assemblies here', place)
FROM sample_map
JOIN genome_set AS theirs ON NOT theirs.is_ours AND theirs.sample_id = old_id
JOIN _store.sample USING (dataset, sample)
JOIN genome_set AS ours ON ours.is_ours AND ours.sample_id = sample.sample_id
WHERE theirs.genomes != ours.genomes

UNION
SELECT format('genome ''{}'' in dataset ''{}'' is described otherwise there', genome, dataset)
FROM other._store.genome_info AS theirs
JOIN _store.genome_info AS ours USING (dataset, genome)
WHERE theirs.genome_group != ours.genome_group OR disagree(theirs.attributes, ours.attributes)

ORDER BY ALL;

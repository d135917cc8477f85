-- Add the new samples, contigs and binnings, and fill the gaps in those that both sides have.
-- Reads the tables of match.sql. Creates sample_info and bettered.

INSERT INTO _store.sample BY NAME
SELECT theirs.* REPLACE (new_id AS sample_id)
FROM other._store.sample AS theirs
JOIN sample_map ON old_id = sample_id
WHERE is_new;

-- What is said about a sample holds for all its assemblies.
CREATE OR REPLACE TEMP TABLE sample_info AS
SELECT DISTINCT ON (dataset, sample)
    dataset, sample, map_concat(theirs.metadata, ours.metadata) AS metadata
FROM _store.sample AS ours
JOIN other._store.sample AS theirs USING (dataset, sample)
ORDER BY ours.sample_id;

UPDATE _store.sample AS ours SET metadata = info.metadata
FROM sample_info AS info
WHERE (ours.dataset, ours.sample) = (info.dataset, info.sample) AND ours.metadata != info.metadata;

UPDATE _store.genome_info AS ours
SET genome_group = coalesce(ours.genome_group, theirs.genome_group),
    attributes = map_concat(theirs.attributes, ours.attributes)
FROM other._store.genome_info AS theirs
WHERE (ours.dataset, ours.genome) = (theirs.dataset, theirs.genome);

INSERT INTO _store.genome_info BY NAME
FROM other._store.genome_info ANTI JOIN _store.genome_info USING (dataset, genome);

INSERT INTO _store.contig BY NAME
SELECT contig_pair.* EXCLUDE (our_id, our_length) REPLACE (new_id AS contig_id)
FROM contig_pair
JOIN contig_map ON old_id = contig_id
WHERE our_id IS NULL;

UPDATE _store.contig AS ours
SET length = coalesce(ours.length, theirs.length),
    coverage = coalesce(ours.coverage, theirs.coverage),
    gc = coalesce(ours.gc, theirs.gc)
FROM (FROM contig_pair WHERE our_id IS NOT NULL) AS theirs
WHERE ours.contig_id = our_id AND (
    (ours.length IS NULL AND theirs.length IS NOT NULL)
    OR (ours.coverage IS NULL AND theirs.coverage IS NOT NULL)
    OR (ours.gc IS NULL AND theirs.gc IS NOT NULL)
);

INSERT INTO _store.binning BY NAME
SELECT theirs.* REPLACE (new_id AS binning_id, binning_map.sample_id AS sample_id)
FROM other._store.binning AS theirs
JOIN binning_map ON old_id = binning_id
WHERE is_new;

UPDATE _store.binning AS ours
SET tool = coalesce(ours.tool, theirs.tool),
    version = coalesce(ours.version, theirs.version),
    parameters = map_concat(theirs.parameters, ours.parameters),
    wall_seconds = coalesce(ours.wall_seconds, theirs.wall_seconds),
    cpu_seconds = coalesce(ours.cpu_seconds, theirs.cpu_seconds),
    memory_mib = coalesce(ours.memory_mib, theirs.memory_mib),
    has_lengths = ours.has_lengths OR theirs.has_lengths
FROM other._store.binning AS theirs
JOIN binning_map ON old_id = theirs.binning_id
WHERE ours.binning_id = new_id AND NOT is_new;

UPDATE _store.binning AS ours
SET has_memberships = true, failed = theirs.failed, is_joint = theirs.is_joint,
    parent = theirs.parent, format = theirs.format, source_path = theirs.source_path,
    source_sha256 = theirs.source_sha256, fingerprint = theirs.fingerprint,
    options = theirs.options, had_reference = theirs.had_reference, n_siblings = theirs.n_siblings
FROM other._store.binning AS theirs
JOIN binning_map ON old_id = theirs.binning_id
WHERE ours.binning_id = new_id AND brings_memberships;

-- Where their search for a matching went further, make way for its result.
CREATE OR REPLACE TEMP TABLE bettered AS
SELECT ours.scoring, ours.binning_a, ours.binning_b, b.role
FROM other._store.comparison AS theirs
JOIN binning_map AS a ON a.old_id = theirs.binning_a
JOIN binning_map AS b ON b.old_id = theirs.binning_b
JOIN _store.comparison AS ours
    ON (ours.scoring, ours.binning_a, ours.binning_b) = (theirs.scoring, a.new_id, b.new_id)
WHERE NOT ours.proven AND theirs.budget > ours.budget;

DELETE FROM _store.comparison
WHERE (scoring, binning_a, binning_b) IN (SELECT (scoring, binning_a, binning_b) FROM bettered);

DELETE FROM _store.repeat_copy
WHERE (scoring, binning_a, binning_b) IN (SELECT (scoring, binning_a, binning_b) FROM bettered);

DELETE FROM _store.largest_part
WHERE (scoring, binning_a, binning_b) IN (SELECT (scoring, binning_a, binning_b) FROM bettered);

DELETE FROM _store.score
WHERE (scoring, binning_id) IN (
    SELECT (scoring, binning_a) FROM bettered
    WHERE role = 'truth' AND binning_a NOT IN (SELECT new_id FROM outdated)
);

-- Give each sample, contig and binning of `other` its key here: that of its namesake, or a new one.
-- Creates sample_map, contig_pair, contig_map, binning_map, outdated and earlier_scorings.

CREATE OR REPLACE TEMP TABLE sample_map AS
SELECT
    theirs.sample_id AS old_id, theirs.dataset, theirs.sample, ours.sample_id IS NULL AS is_new,
    format('sample ''{}''', theirs.sample)
    || coalesce(format(' (assembly ''{}'')', theirs.assembly), '')
    || format(' in dataset ''{}''', theirs.dataset) AS place,
    coalesce(
        ours.sample_id,
        (SELECT coalesce(max(sample_id), 0) FROM _store.sample) + count_if(is_new) OVER so_far
    )::INTEGER AS new_id
FROM other._store.sample AS theirs
LEFT JOIN _store.sample AS ours
    ON ours.dataset = theirs.dataset AND ours.sample = theirs.sample
    AND ours.assembly IS NOT DISTINCT FROM theirs.assembly
WINDOW so_far AS (ORDER BY theirs.sample_id);

CREATE OR REPLACE TEMP TABLE contig_pair AS
SELECT
    theirs.* REPLACE (new_id AS sample_id), ours.contig_id AS our_id, ours.length AS our_length
FROM other._store.contig AS theirs
JOIN sample_map ON old_id = theirs.sample_id
LEFT JOIN (
    FROM _store.contig WHERE sample_id IN (SELECT new_id FROM sample_map WHERE NOT is_new)
) AS ours ON ours.sample_id = new_id AND ours.contig = theirs.contig;

CREATE OR REPLACE TEMP TABLE contig_map AS
SELECT contig_id AS old_id, our_id AS new_id FROM contig_pair WHERE our_id IS NOT NULL
UNION ALL
SELECT
    contig_id,
    ((SELECT coalesce(max(contig_id), 0) FROM _store.contig) + row_number() OVER ())::INTEGER
FROM contig_pair
WHERE our_id IS NULL;

CREATE OR REPLACE TEMP TABLE binning_map AS
SELECT
    theirs.binning_id AS old_id, sample_map.new_id AS sample_id, dataset, place,
    theirs.role, theirs.run, ours.binning_id IS NULL AS is_new,
    -- A run that is known only from reports agrees with any memberships.
    theirs.has_memberships AND ours.has_memberships AS is_comparable,
    theirs.has_memberships AND NOT ours.has_memberships AS brings_memberships,
    (theirs.failed, theirs.label_rank) IS DISTINCT FROM (ours.failed, ours.label_rank) AS differs,
    coalesce(
        ours.binning_id,
        (SELECT coalesce(max(binning_id), 0) FROM _store.binning)
        + count_if(ours.binning_id IS NULL) OVER (ORDER BY theirs.binning_id)
    )::INTEGER AS new_id
FROM other._store.binning AS theirs
JOIN sample_map ON sample_map.old_id = theirs.sample_id
LEFT JOIN _store.binning AS ours
    ON (ours.sample_id, ours.role, ours.run) = (sample_map.new_id, theirs.role, theirs.run);

-- Scores that lack what the other side knows. Comparisons between runs need no truth.
CREATE OR REPLACE TEMP TABLE outdated AS
WITH gain AS (
    SELECT sample_id, our_length IS NULL AS is_ours, 'length' AS lacks
    FROM contig_pair
    WHERE our_id IS NOT NULL AND (length IS NULL) != (our_length IS NULL)
    UNION
    SELECT sample_id, true, 'truth' FROM binning_map WHERE is_new AND role = 'truth'
    UNION
    SELECT sample_id, false, 'truth'
    FROM _store.binning
    WHERE role = 'truth' AND binning_id NOT IN (SELECT new_id FROM binning_map)
)

SELECT binning_id AS new_id, is_ours, lacks
FROM _store.binning JOIN gain USING (sample_id) WHERE is_ours
UNION ALL
SELECT new_id, is_ours, lacks FROM binning_map JOIN gain USING (sample_id) WHERE NOT is_ours
UNION ALL
SELECT new_id, brings_memberships, 'memberships' FROM binning_map WHERE NOT is_new AND NOT is_comparable;

CREATE OR REPLACE TEMP TABLE earlier_scorings AS FROM scorings;

INSERT INTO _store.dataset BY NAME FROM other._store.dataset ANTI JOIN _store.dataset USING (dataset);

INSERT INTO _store.scoring BY NAME
FROM other._store.scoring AS theirs
ANTI JOIN _store.scoring AS ours
    ON ours.scoring = theirs.scoring AND ours.dataset IS NOT DISTINCT FROM theirs.dataset;

-- Store `earlier_report` and `earlier_estimate` again under the keys in `successor`, and list those.
-- Reports hold if every bin in `later_bin` has the contigs of one in `earlier_bin`, by any name.

CREATE OR REPLACE TEMP TABLE same_bin AS
SELECT old_id, new_id, later.bin AS new_name, earlier.bin AS old_name
FROM successor
JOIN later_bin AS later ON later.binning_id = new_id
LEFT JOIN earlier_bin AS earlier ON earlier.binning_id = old_id AND earlier.content = later.content
QUALIFY row_number() OVER (PARTITION BY new_id, new_name ORDER BY old_name != new_name, old_name) = 1;

CREATE OR REPLACE TEMP TABLE heir AS
FROM successor
WHERE NOT failed AND NOT (has_memberships AND new_id IN (SELECT new_id FROM same_bin WHERE old_name IS NULL));

INSERT INTO _store.bin_report BY NAME
SELECT old.* REPLACE (new_id AS binning_id) FROM earlier_report AS old JOIN heir ON old_id = binning_id;

INSERT INTO _store.bin_estimate BY NAME
SELECT old.* REPLACE (heir.new_id AS binning_id, coalesce(new_name, bin) AS bin)
FROM earlier_estimate AS old
JOIN heir ON heir.old_id = binning_id
LEFT JOIN same_bin ON same_bin.old_id = binning_id AND old_name = bin
WHERE new_name IS NOT NULL OR NOT has_memberships;

SELECT new_id FROM heir;

-- Put `arriving_report` and `arriving_estimate` in the place of earlier reports. Make
-- `leaving_report`, and return a note for each report that leaves without a successor.

-- Without memberships, only other names or sizes in a new report show that the run was binned again.
CREATE OR REPLACE TEMP TABLE outdated_report AS
WITH renewed AS (
    SELECT DISTINCT binning_id, program
    FROM arriving_report
    SEMI JOIN _store.bin_report USING (binning_id, program)
    SEMI JOIN (FROM _store.binning WHERE NOT has_memberships) USING (binning_id)
    WHERE program NOT IN ('gunc', 'gtdbtk', 'drep')
),

gone AS (
    SELECT binning_id, program, bin, reported_bp FROM _store.bin_estimate SEMI JOIN renewed USING (binning_id, program)
    EXCEPT
    SELECT binning_id, program, bin, reported_bp FROM owned_row SEMI JOIN renewed USING (binning_id, program)
)

FROM _store.bin_report
SEMI JOIN gone USING (binning_id)
ANTI JOIN (SELECT binning_id, unnest(programs) AS program FROM report_owner) USING (binning_id, program);

-- The runs that a table of several had, and has no longer.
CREATE OR REPLACE TEMP TABLE dropped_report AS
WITH reread AS (
    SELECT DISTINCT old.source_path, old.source_sha256, dataset
    FROM _store.bin_report AS old
    JOIN arriving_report AS new USING (binning_id, program, source_path)
    JOIN _store.named_binning USING (binning_id)
    WHERE $is_whole AND NOT is_labelled AND old.source_sha256 != new.source_sha256
)

SELECT old.*
FROM _store.bin_report AS old
JOIN _store.named_binning AS run USING (binning_id)
SEMI JOIN reread ON (old.source_path, old.source_sha256, run.dataset) = (reread.source_path, reread.source_sha256, reread.dataset)
ANTI JOIN arriving_report AS new ON (new.binning_id, new.program) = (old.binning_id, old.program);

CREATE OR REPLACE TEMP TABLE leaving_report AS
SELECT binning_id, program FROM dropped_report
UNION
-- What the same file held before, and the estimates of a format that recorded no file.
SELECT binning_id, old.program
FROM _store.bin_report AS old
JOIN arriving_report AS new USING (binning_id)
WHERE (old.source_path = new.source_path AND old.program NOT IN (new.program, 'gtdbtk') AND old.source_sha256 != new.source_sha256)
    OR (old.source_path IS NULL AND new.program IN ('checkm2', 'checkm'))
UNION
SELECT binning_id, program FROM outdated_report
UNION
-- GTDB-Tk writes a file for each domain, and each of them replaces only its own part.
SELECT binning_id, program FROM arriving_report SEMI JOIN _store.bin_report USING (binning_id, program)
WHERE program != 'gtdbtk';

DELETE FROM _store.bin_estimate AS old
USING leaving_report AS leaving
WHERE old.binning_id = leaving.binning_id AND old.program = leaving.program;

DELETE FROM _store.bin_report AS old
USING leaving_report AS leaving
WHERE old.binning_id = leaving.binning_id AND old.program = leaving.program;

DELETE FROM _store.bin_estimate AS old
USING (
    SELECT binning_id, list(bin) AS bins, list(DISTINCT regexp_extract(gtdb_lineage, '^d__\w+')) AS domains
    FROM arriving_estimate
    WHERE program = 'gtdbtk'
    GROUP BY binning_id
) AS new
WHERE old.binning_id = new.binning_id AND program = 'gtdbtk'
    AND (list_contains(bins, bin) OR list_contains(domains, nullif(regexp_extract(gtdb_lineage, '^d__\w+'), '')));

DELETE FROM _store.bin_report AS old
USING arriving_report AS new
WHERE (old.binning_id, old.program, old.source_path) = (new.binning_id, new.program, new.source_path);

INSERT INTO _store.bin_report BY NAME
SELECT DISTINCT binning_id, program, source_path, source_sha256 FROM arriving_report ORDER BY ALL;

INSERT INTO _store.bin_estimate BY NAME SELECT * EXCLUDE (file) FROM arriving_estimate;

SELECT format('run ''{}'' of ''{}'' has other bins now, so its {} report left', run, sample, program)
FROM outdated_report JOIN _store.named_binning USING (binning_id)
UNION
SELECT format('{} no longer reports on run ''{}'' of ''{}''', dropped_report.source_path, run, sample)
FROM dropped_report JOIN _store.named_binning USING (binning_id)
ORDER BY ALL;

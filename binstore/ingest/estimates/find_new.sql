-- From `report_row`, `row_part` and `report_owner`, make `arriving_report` and the view
-- `arriving_estimate`, of the reports that are new or changed. List what is to be refused.

CREATE OR REPLACE TEMP VIEW owned_row AS
SELECT binning_id, own.* EXCLUDE (run, sample, assembly, fault)
FROM report_row AS own
LEFT JOIN (SELECT row_id, part FROM row_part) AS row_part ON row_id = own.rowid
JOIN report_owner ON report_owner.file = own.file AND report_owner.part = coalesce(row_part.part, 0);

CREATE OR REPLACE TEMP TABLE tally AS
SELECT
    binning_id, program, count(*) AS n_rows,
    count(DISTINCT hash(bin)) AS n_names,
    count(coalesce(estimated_completeness, clade_separation, gunc_pass::DOUBLE))
        + count(coalesce(gtdb_lineage, drep_cluster)) AS n_values
FROM owned_row
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE arriving_report AS
WITH given AS (
    SELECT DISTINCT binning_id, program, file, is_labelled, source_path, source_sha256
    FROM (SELECT *, unnest(programs) AS program FROM report_owner)
    -- A program that failed on all of a run's bins has not reported on the run.
    ANTI JOIN (FROM tally WHERE n_values = 0 AND program != 'gunc') USING (binning_id, program)
),

differing AS (
    (SELECT binning_id, program, source_sha256 FROM given
    EXCEPT SELECT binning_id, program, source_sha256 FROM _store.bin_report)
    UNION ALL
    (SELECT binning_id, program, source_sha256 FROM _store.bin_report WHERE program != 'gtdbtk'
    EXCEPT SELECT binning_id, program, source_sha256 FROM given)
)

FROM given SEMI JOIN differing USING (binning_id, program);

CREATE OR REPLACE TEMP VIEW arriving_estimate AS
FROM owned_row SEMI JOIN arriving_report USING (binning_id, program);

WITH refusal AS (
    SELECT
        max(file) AS file,
        format('the bin ''{}'' of run ''{}'' has several {} rows', bin, any_value(run), program) AS cause,
        'Give one row for each bin. If the rows are of several runs or samples, name those with {run} and {sample} in a pattern.' AS fix
    FROM owned_row
    SEMI JOIN (FROM tally WHERE n_names < n_rows) USING (binning_id, program)
    JOIN _store.binning USING (binning_id)
    GROUP BY binning_id, program, bin
    HAVING count(*) > 1

    UNION ALL

    SELECT
        file, format('this would replace the report of run ''{}'' from {}', run, old.source_path),
        'If you mean that, give it as LABEL=PATH, or remove the run first. If not, give another label.'
    FROM arriving_report AS new
    JOIN _store.bin_report AS old USING (binning_id, program)
    JOIN _store.binning USING (binning_id)
    WHERE NOT is_labelled AND NOT has_memberships AND program != 'gtdbtk' AND NOT EXISTS (
        FROM arriving_report AS again
        WHERE again.binning_id = old.binning_id AND again.source_path = old.source_path
    )

    UNION ALL

    SELECT
        file, format('run ''{}'' is recorded as failed, but this reports on its bins', run),
        'Load its bins, or remove the run first.'
    FROM arriving_report JOIN tally USING (binning_id, program) JOIN _store.binning USING (binning_id)
    WHERE failed
)

SELECT DISTINCT ON (file) * FROM refusal ORDER BY file, cause;

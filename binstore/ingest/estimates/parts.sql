-- Number the parts of the files of `open_row` in `file_part`, and give each row its own in `row_part`.

CREATE OR REPLACE TEMP TABLE file_part AS
SELECT file, row_number() OVER (ORDER BY file, run, sample, assembly) AS part, run, sample, assembly
FROM (SELECT DISTINCT file, run, sample, assembly FROM open_row);

INSERT INTO row_part
SELECT row_id, part
FROM open_row AS own
JOIN file_part ON own.file = file_part.file
    AND own.run IS NOT DISTINCT FROM file_part.run
    AND own.sample IS NOT DISTINCT FROM file_part.sample
    AND own.assembly IS NOT DISTINCT FROM file_part.assembly;

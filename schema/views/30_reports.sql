CREATE OR REPLACE VIEW reports AS
SELECT dataset, sample, assembly, run, entry, program, report.source_path, report.source_sha256
FROM _store.bin_report AS report
JOIN _store.named_binning USING (binning_id)
ORDER BY ALL;

COMMENT ON VIEW reports IS 'One row per run, sample, program and file that reports on the run''s bins.';
COMMENT ON COLUMN reports.source_sha256 IS 'SHA-256 of the text of the table in the file.';

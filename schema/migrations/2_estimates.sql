-- Estimates move from the bins to tables of their own. Format 1 did not record their program.

CREATE TEMP TABLE old_bin_estimate AS
SELECT binning_id, 'other' AS program, bin, estimated_completeness, estimated_contamination
FROM old_bin
WHERE estimated_completeness IS NOT NULL;

CREATE TEMP TABLE old_bin_report AS SELECT DISTINCT binning_id, program FROM old_bin_estimate;

ALTER TABLE old_bin DROP COLUMN estimated_completeness;
ALTER TABLE old_bin DROP COLUMN estimated_contamination;

-- Look up each name once. Nearly all are known, so only the strangers get a second look.

CREATE OR REPLACE TEMP TABLE linked AS
SELECT binning_id, bin_id, contig_id FROM binned JOIN known USING (sample_id, contig);

CREATE OR REPLACE TEMP TABLE tally AS
SELECT binning_id, sample_id, n_rows, coalesce(n_known, 0) AS n_known
FROM (SELECT binning_id, sample_id, sum(n_sound) AS n_rows FROM label WHERE is_bin GROUP BY ALL)
LEFT JOIN (SELECT binning_id, count(*) AS n_known FROM linked GROUP BY ALL) USING (binning_id);

CREATE OR REPLACE TEMP TABLE stranger AS
WITH partial AS (FROM tally WHERE n_known < n_rows)

SELECT position, binning_id, sample_id, bin_id, contig, length, coverage, gc
FROM binned
SEMI JOIN partial USING (binning_id)
ANTI JOIN (FROM known SEMI JOIN partial USING (sample_id)) USING (sample_id, contig);

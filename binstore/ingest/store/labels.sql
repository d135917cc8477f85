-- Tally the labels of the rows in `entry`, and number those that are bins.
-- Reads entry and pending. Creates label, and the view binned.

CREATE OR REPLACE TEMP TABLE label AS
SELECT
    binning_id, sample_id, bin, n_sound, n_faulty, n_lengths, shortest, longest, taxon,
    NOT (regexp_matches(bin, $no_bin) OR list_contains(unbinned, bin)) AS is_bin,
    (row_number() OVER (PARTITION BY binning_id ORDER BY bin))::INTEGER AS bin_id
FROM (
    SELECT
        binning_id, bin,
        sum(n_rows * is_sound::INTEGER)::BIGINT AS n_sound, sum(n_rows)::BIGINT - n_sound AS n_faulty,
        count(length) AS n_lengths, min(length) AS shortest, max(length) AS longest,
        if(min(taxon) = max(taxon), min(taxon), NULL) AS taxon
    FROM entry
    GROUP BY binning_id, bin
)
JOIN pending USING (binning_id);

CREATE OR REPLACE TEMP VIEW binned AS
SELECT entry.*, sample_id, bin_id
FROM entry
JOIN (SELECT binning_id, sample_id, bin, bin_id FROM label WHERE is_bin) USING (binning_id, bin)
WHERE is_sound;

-- Reads and drops binned_read. Gives the run its cost, and the sample its reads' edge counts.

UPDATE _store.binning SET wall_seconds = $wall_seconds, cpu_seconds = $cpu_seconds
WHERE binning_id = $binning_id;

DELETE FROM _store.contig_value
WHERE variable = 'degree'
    AND contig_id IN (SELECT contig_id FROM _store.contig WHERE sample_id = $sample_id);

INSERT INTO _store.contig_value BY NAME
SELECT contig_id, 'degree' AS variable, degree AS value
FROM binned_read
JOIN _store.contig USING (contig)
WHERE sample_id = $sample_id;

DROP TABLE binned_read;

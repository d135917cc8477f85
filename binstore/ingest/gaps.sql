-- The binnings of $samples with contigs that the assembly lacks, or that have no length.

CREATE OR REPLACE TEMP TABLE touched AS
SELECT *, role = 'truth' OR (role = 'run' AND kind = 'plasmid') AS needs_lengths
FROM _store.named_binning
WHERE sample_id IN (SELECT unnest($samples::INTEGER[]));

CREATE OR REPLACE TEMP VIEW listed AS
SELECT sample_id, contig_id, contig
FROM _store.contig
WHERE contig_id IN (
    SELECT contig_id FROM _store.membership JOIN touched USING (binning_id) WHERE role = 'contigs'
);

CREATE OR REPLACE TEMP TABLE doubtful AS
SELECT contig_id, contig, true AS is_unlisted
FROM _store.contig
SEMI JOIN (FROM touched WHERE role = 'contigs') USING (sample_id)
ANTI JOIN listed USING (contig_id)
UNION ALL
SELECT contig_id, contig, false
FROM _store.contig
SEMI JOIN (FROM touched WHERE needs_lengths) USING (sample_id)
WHERE length IS NULL;

CREATE OR REPLACE TEMP TABLE gap AS
SELECT DISTINCT binning_id, contig, is_unlisted
FROM _store.membership
JOIN doubtful USING (contig_id)
JOIN touched USING (binning_id)
WHERE is_unlisted OR needs_lengths
QUALIFY is_unlisted = bool_or(is_unlisted) OVER (PARTITION BY binning_id);

SELECT binning_id, sample_id, sample, role, run, source_path, is_unlisted, n, names, listed
FROM (SELECT binning_id, is_unlisted, count(*) AS n, min(contig, 200) AS names FROM gap GROUP BY ALL)
JOIN touched USING (binning_id)
LEFT JOIN (
    SELECT sample_id, min(contig, 4) AS listed
    FROM listed
    SEMI JOIN (FROM touched SEMI JOIN gap USING (binning_id)) USING (sample_id)
    GROUP BY sample_id
) USING (sample_id)
ORDER BY binning_id;

-- Give the runs' contigs the names of the truth or the assembly.
-- Reads renamed. Returns the contigs that no binning names any more.

-- A run that has both names means two contigs by them.
DELETE FROM renamed
WHERE contig_id IN (
    SELECT renamed.contig_id
    FROM renamed
    JOIN _store.membership AS one USING (contig_id)
    SEMI JOIN _store.membership AS other
        ON other.binning_id = one.binning_id AND other.contig_id = known_id
);

UPDATE _store.contig SET contig = name
FROM renamed
WHERE contig.contig_id = renamed.contig_id AND known_id IS NULL;

UPDATE _store.contig SET length = renamed.length
FROM renamed
WHERE contig.contig_id = known_id AND contig.length IS NULL;

UPDATE _store.membership SET contig_id = known_id
FROM renamed
WHERE membership.contig_id = renamed.contig_id AND known_id IS NOT NULL;

SELECT contig_id FROM renamed WHERE known_id IS NOT NULL;

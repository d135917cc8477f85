-- Format 1 misread lineages with a name in lower case, or with a kingdom for their domain.
-- Those are parsed again when the runs are scored.

DELETE FROM old_taxon
WHERE regexp_matches(label, '(^|[;|]) *[a-z]{1,2}__?[a-z]')
    OR (contains(label, 'k_') AND lineage[1].name NOT IN ('Bacteria', 'Archaea', 'Eukaryota'));

-- Find the pieces in the runs of $samples. Creates piece, and returns a row if there is one.
--
-- CONCOCT before 1.1 only adds a number, as in contig.2. Since whole contigs may be named so too,
-- that counts only where the contig without the number is known.

CREATE OR REPLACE TEMP TABLE piece AS
WITH reference AS NOT MATERIALIZED (
    SELECT contig_id FROM _store.membership JOIN _store.binning USING (binning_id)
    WHERE role != 'run' AND sample_id IN (FROM unnest($samples::INTEGER[]))
),

cut AS MATERIALIZED (
    SELECT
        sample_id, contig_id AS piece_id,
        unnest(regexp_extract(
            contig, '^(.+?)(\.concoct_part_|_split_|\.)(\d{1,9})$', ['whole', 'mark', 'number']))
    FROM (
        FROM _store.contig
        WHERE sample_id IN (FROM unnest($samples::INTEGER[]))
            AND (contains(contig, '.') OR contains(contig, '_split_'))
    )
    ANTI JOIN reference USING (contig_id)
),

named AS MATERIALIZED (
    SELECT cut.*, contig_id AS whole_id
    FROM cut
    LEFT JOIN _store.contig ON contig.sample_id = cut.sample_id AND contig = whole
    WHERE mark = '.concoct_part_' OR (mark = '_split_' AND length(number) = 5)
        OR (mark = '.' AND whole_id IS NOT NULL)
)

SELECT binning_id, bin_id, named.*
FROM named
JOIN _store.membership ON contig_id = piece_id
JOIN _store.binning USING (binning_id)
WHERE mark != '.' OR format = 'concoct' OR (format = 'table' AND whole_id IN (FROM reference));

FROM piece LIMIT 1;

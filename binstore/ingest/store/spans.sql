-- The coordinates that truth tables give. Reads written_span, and creates span.
-- Returns for each truth whether all its rows have them, and whether they name their sequence.
--
-- No table says where on the contig a span lies. So a contig's spans are laid end to end, as the
-- pieces of a chimera are, and those that would pass its end overlap, as the copies of a repeat do.

CREATE OR REPLACE TEMP TABLE span AS
WITH read AS MATERIALIZED (
    SELECT
        binning_id, contig, bin AS genome, source IS NOT NULL AS is_placed, gives_length,
        coalesce(source, contig) AS sequence,
        least(one_end, other_end) - 1 AS start, greatest(one_end, other_end) AS stop,
        coalesce(one_end BETWEEN 0 AND 1e10 AND other_end BETWEEN 0 AND 1e10, false) AS is_whole
    FROM written_span
    JOIN (SELECT binning_id, unbinned FROM pending) USING (binning_id)
    WHERE NOT (regexp_matches(bin, $no_bin) OR list_contains(unbinned, bin))
),

repeated AS (SELECT hash(binning_id, contig) AS key FROM read GROUP BY ALL HAVING count(*) > 1)

SELECT *, stop - start AS laid_to FROM read WHERE hash(binning_id, contig) NOT IN (FROM repeated)
UNION ALL
SELECT *, sum(stop - start) OVER (PARTITION BY binning_id, contig ORDER BY genome, sequence, start, stop)::BIGINT
FROM (SELECT DISTINCT * FROM read WHERE hash(binning_id, contig) IN (FROM repeated));

-- Where spans stand in for lengths, a chimera is as long as all of its own, or as its assembly says.
UPDATE staged
SET length = chimera.length
FROM (
    SELECT
        binning_id, span.contig, contig_id,
        if(sample_id IN (SELECT sample_id FROM _store.binning WHERE role = 'contigs'), NULL, max(laid_to)) AS length
    FROM span
    JOIN pending USING (binning_id)
    LEFT JOIN _store.contig USING (sample_id, contig)
    WHERE gives_length AND laid_to > stop - start
    GROUP BY binning_id, sample_id, span.contig, contig_id
) AS chimera
WHERE staged.binning_id = chimera.binning_id
    AND coalesce(new_name, '') = if(chimera.contig_id IS NULL, chimera.contig, '')
    AND staged.contig_id IS NOT DISTINCT FROM chimera.contig_id;

SELECT binning_id, bool_and(is_whole), bool_and(is_placed) FROM span GROUP BY ALL ORDER BY ALL;

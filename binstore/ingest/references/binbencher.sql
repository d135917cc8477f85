-- Read the contigs of a BinBencher reference from $file, and return what is wrong with the first.
-- Reads listed_source. Creates listed_span, in which a contig without a span has a row too.

CREATE OR REPLACE TEMP TABLE listed_span AS
WITH listed AS (
    SELECT
        item[1] AS contig, try_cast(item[2] AS BIGINT) AS length,
        try(from_json(item[3], '[["VARCHAR"]]')) AS spans
    FROM read_json(
        $file, columns = {item: 'VARCHAR[]'}, format = 'array', records = false,
        hive_partitioning = false
    )
),

span AS (
    SELECT
        contig, length, coalesce(len(spans) = 0, false) AS is_unmapped,
        unnest(if(len(spans) > 0, spans, [NULL])) AS span,
        unnest(range(greatest(len(spans), 1))) = 0 AS is_first
    FROM listed
)

SELECT
    contig, span.length, is_first, genome, span[1] AS sequence, source.length AS sequence_bp,
    try_cast(span[2] AS BIGINT) - 1 AS start, try_cast(span[3] AS BIGINT) AS stop,
    is_unmapped
FROM span
LEFT JOIN listed_source AS source ON source.sequence = span[1];

-- A span that ends before its start goes round the origin of a circular sequence.
INSERT INTO listed_span
SELECT * REPLACE (0 AS start, false AS is_first) FROM listed_span WHERE start >= stop;

UPDATE listed_span SET stop = sequence_bp WHERE start >= stop AND stop > 0;

SELECT format('sequence ''{}'' {}', coalesce(contig, ''), fault)
FROM (
    SELECT contig, CASE
        WHEN (contig != '' AND length BETWEEN 1 AND 1e10) IS NOT TRUE
            THEN 'needs a name, and a length of 1 to 1e10 bp'
        WHEN is_unmapped THEN NULL
        WHEN sequence IS NULL THEN 'has no list of spans, each with a source, a start and an end'
        WHEN genome IS NULL THEN format('lies on the source ''{}'', which no genome has', sequence)
        WHEN (0 <= start AND start < stop AND stop <= sequence_bp) IS NOT TRUE
            THEN format('has a span outside the {} bp of the source ''{}''', sequence_bp, sequence)
    END AS fault
    FROM listed_span
)
WHERE fault IS NOT NULL
ORDER BY contig
LIMIT 1;

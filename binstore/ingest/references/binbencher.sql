-- Read the contigs of a BinBencher reference from $files, and return what is wrong with the first.
-- Reads listed_source. Creates listed_span, in which a contig without a span has a row too.

-- A join here would build its hash table of the files, which DuckDB takes for small.
CREATE OR REPLACE TEMP TABLE listed_span AS
WITH listed AS (
    SELECT try_cast(json AS TUPLE(VARCHAR, BIGINT, TUPLE(VARCHAR, BIGINT, BIGINT)[])) AS item
    FROM read_json_objects($files, format = 'array', hive_partitioning = false)
),

-- Lists that are unnested side by side are padded with NULLs, so each contig gets a first row.
span AS (
    SELECT
        item[1] AS contig, item[2] AS length, len(item[3]) = 0 AS is_unmapped,
        unnest(item[3]) AS span, unnest([true]) IS NOT NULL AS is_first
    FROM listed
)

SELECT * EXCLUDE (span), span[1] AS sequence, span[2] - 1 AS start, span[3] AS stop FROM span;

-- A span that ends before its start goes round the origin of a circular sequence.
INSERT INTO listed_span
SELECT * REPLACE (0 AS start, false AS is_first) FROM listed_span WHERE start >= stop;

UPDATE listed_span SET stop = source.length
FROM listed_source AS source
WHERE source.sequence = listed_span.sequence AND start >= stop AND stop > 0;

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
    LEFT JOIN (SELECT genome, sequence, length AS sequence_bp FROM listed_source) USING (sequence)
)
WHERE fault IS NOT NULL
ORDER BY contig
LIMIT 1;

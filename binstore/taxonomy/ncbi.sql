-- From the files $nodes, $names and $merged: the nodes that $taxids stand for, and all above them.

CREATE OR REPLACE TEMP MACRO dump(path) AS TABLE
FROM read_csv(
    path,
    columns = {
        first: 'VARCHAR', bar_1: 'VARCHAR', second: 'VARCHAR', bar_2: 'VARCHAR',
        third: 'VARCHAR', bar_3: 'VARCHAR', fourth: 'VARCHAR'
    },
    auto_detect = false, hive_partitioning = false, header = false, delim = '\t',
    quote = '', escape = '', null_padding = true, strict_mode = false
)
WHERE first IS NOT NULL;

CREATE OR REPLACE TEMP TABLE node AS
SELECT
    try_cast(first AS BIGINT) AS taxid, try_cast(second AS BIGINT) AS parent, third AS rank,
    if(taxid IS NULL OR parent IS NULL OR bar_3 IS NULL, first, NULL) AS fault
FROM dump($nodes);

CREATE OR REPLACE TEMP TABLE merger AS
SELECT
    try_cast(first AS BIGINT) AS asked, try_cast(second AS BIGINT) AS successor,
    if(asked IS NULL OR successor IS NULL OR bar_2 IS NULL, first, NULL) AS fault
FROM dump($merged);

CREATE OR REPLACE TEMP TABLE current_id AS
SELECT asked, arg_min(taxid, is_merged) AS taxid
FROM (
    SELECT asked, asked AS taxid, false AS is_merged FROM unnest($taxids::BIGINT[]) AS ids (asked)
    UNION ALL
    SELECT asked, successor, true FROM merger WHERE asked IN (SELECT unnest($taxids::BIGINT[]))
)
SEMI JOIN node USING (taxid)
GROUP BY asked;

CREATE OR REPLACE TEMP TABLE node_in_use AS
WITH RECURSIVE used AS (
    SELECT taxid FROM current_id
    UNION
    SELECT parent FROM node SEMI JOIN used USING (taxid)
),

named AS (
    SELECT taxid, min(second) AS name
    FROM (SELECT try_cast(first AS BIGINT) AS taxid, * FROM dump($names))
    SEMI JOIN used USING (taxid)
    WHERE fourth = 'scientific name'
    GROUP BY taxid
)

SELECT taxid, parent, coalesce(rank, 'no rank'), coalesce(name, taxid::VARCHAR)
FROM node
SEMI JOIN used USING (taxid)
LEFT JOIN named USING (taxid);

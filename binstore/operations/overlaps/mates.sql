-- Reads the view header(line, ordinality). Returns the reads in the order of their names, with mates
-- side by side. A mark of 1 or 2 says which mate a read is, and 0 that its header does not tell.

WITH named AS (
    SELECT (ordinality - 1)::INTEGER AS read, line, split_part(line, ' ', 1) AS name
    FROM header
),

suffixed AS (
    SELECT *, ends_with(name, '/1') OR ends_with(name, '/2') AS has_suffix
    FROM named
),

marked AS (
    SELECT
        read,
        has_suffix,
        CASE WHEN has_suffix THEN name[:-3] ELSE name END AS fragment,
        CASE
            WHEN has_suffix THEN name[-1]::TINYINT
            -- Illumina's headers go on as in "2:N:0:ATCACG".
            WHEN contains(line, ' 1:N:') OR contains(line, ' 1:Y:') THEN 1
            WHEN contains(line, ' 2:N:') OR contains(line, ' 2:Y:') THEN 2
            ELSE 0
        END::TINYINT AS mark
    FROM suffixed
)

SELECT
    read, mark, has_suffix,
    fragment IS NOT DISTINCT FROM lag(fragment) OVER () AS repeats_name
FROM (FROM marked ORDER BY fragment, mark, read);

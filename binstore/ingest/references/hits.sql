-- Read $file, whose lines each start with a mark. The other parameters give each field's column.
-- Creates hit, with stretches that start at 0 and end before their stop, and identity in percent.
-- `fault` holds the text of a line that is no hit.

CREATE OR REPLACE TEMP TABLE hit AS
WITH written AS (
    SELECT ordinality AS line, substr(marked, 2) AS text, string_split(text, chr(9)) AS cell
    FROM read_csv(
        $file, columns = {marked: 'VARCHAR'}, auto_detect = false, hive_partitioning = false,
        header = false, delim = chr(1), new_line = '\n', quote = '', escape = '',
        strict_mode = false, max_line_size = 5000000
    ) WITH ORDINALITY
    WHERE line >= $first_line AND trim(text, chr(9) || ' ') NOT IN ('', $header)
        AND NOT starts_with(text, '#')
),

parsed AS (
    SELECT
        line, text, cell[$contig] AS contig, cell[$sequence] AS sequence,
        try_cast(cell[$contig_start] AS BIGINT) AS contig_from,
        try_cast(cell[$contig_stop] AS BIGINT) AS contig_to,
        try_cast(cell[$start] AS BIGINT) AS sequence_from,
        try_cast(cell[$stop] AS BIGINT) AS sequence_to,
        try_cast(cell[$contig_bp] AS BIGINT) AS contig_bp,
        try_cast(cell[$sequence_bp] AS BIGINT) AS sequence_bp,
        try_cast(cell[$aligned_bp] AS BIGINT) AS aligned_bp,
        if(
            $is_paf,
            100 * try_cast(cell[$matches] AS DOUBLE) / aligned_bp,
            try_cast(replace(cell[$identity], ',', '.') AS DOUBLE)
        ) AS identity,
        len(cell) >= coalesce($last, 0) AS is_whole
    FROM written
    WHERE NOT ($is_paf AND coalesce(sequence = '*', false)) -- A contig without a hit.
)

SELECT
    line, contig, sequence, identity, contig_bp, sequence_bp,
    -- BLAST counts from 1, and puts the ends of a hit on the minus strand the other way round.
    if($is_paf, contig_from, least(contig_from, contig_to) - 1) AS contig_start,
    if($is_paf, contig_to, greatest(contig_from, contig_to)) AS contig_stop,
    if($is_paf, sequence_from, least(sequence_from, sequence_to) - 1) AS start,
    if($is_paf, sequence_to, greatest(sequence_from, sequence_to)) AS stop,
    contains(text, 'tp:A:S') AS is_secondary,
    contains(text, chr(9) || 's1:') AND NOT contains(text, chr(9) || 'NM:') AS lacks_bases,
    CASE WHEN (
        is_whole AND contig != '' AND sequence != ''
        AND identity > if($is_paf, 0, 1) AND identity <= 100
        AND 0 <= contig_start AND contig_start < contig_stop
        AND contig_from IS NOT NULL AND contig_to IS NOT NULL
        AND ($contig_bp IS NULL OR contig_bp > 0) AND ($sequence_bp IS NULL OR sequence_bp > 0)
        -- Without a header, only the numbers show that these are BLAST's standard columns.
        AND ($is_paf OR $aligned_bp IS NULL OR contig_stop - contig_start <= aligned_bp)
    ) IS NOT TRUE THEN text END AS fault
FROM parsed;

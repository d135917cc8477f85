-- The hits that count: similar enough, and not mostly under a better hit to another genome.
-- Reads hit and known_sequence. Creates kept_hit, in which every contig has a row: one without such
-- a hit has only its name and length.

CREATE OR REPLACE TEMP TABLE kept_hit AS
WITH similar_hit AS MATERIALIZED (
    FROM hit JOIN known_sequence USING (sequence) WHERE identity >= $min_identity
),

contested AS MATERIALIZED (
    FROM similar_hit
    SEMI JOIN (SELECT contig FROM similar_hit GROUP BY ALL HAVING min(genome) != max(genome)) USING (contig)
),

-- A hit over more than half of another covers its middle. So only the hits that share a window
-- of 4,096 bp are compared, however many a long contig has.
outdone AS (
    SELECT line
    FROM contested AS own
    SEMI JOIN (
        SELECT *, unnest(generate_series(contig_start >> 12, contig_stop >> 12)) AS place FROM contested
    ) AS better
        ON better.contig = own.contig AND place = (own.contig_start + own.contig_stop) >> 13
        AND better.genome != own.genome
        AND better.identity > own.identity + $margin + 1e-9
        AND 2 * (least(own.contig_stop, better.contig_stop) - greatest(own.contig_start, better.contig_start))
            > own.contig_stop - own.contig_start
)

SELECT line, contig, contig_bp, contig_start, contig_stop, genome, sequence, start, stop
FROM similar_hit
ANTI JOIN outdone USING (line)
UNION ALL BY NAME
SELECT contig, min(line) AS line, min(contig_bp) AS contig_bp
FROM hit
ANTI JOIN similar_hit USING (contig)
GROUP BY contig;

-- CONCOCT bins pieces of contigs. A contig goes where most of its pieces are; on a tie, the first.

CREATE OR REPLACE TEMP TABLE piece AS
SELECT position, binning_id, cut.sample_id, bin_id, whole, contig_id
FROM (
    SELECT *, regexp_replace(contig, '\.(concoct_part_)?\d+$', '') AS whole
    FROM stranger
    JOIN (SELECT binning_id, may_have_pieces FROM part) USING (binning_id)
    WHERE whole != contig
) AS cut
LEFT JOIN known ON known.sample_id = cut.sample_id AND known.contig = whole
WHERE contains(cut.contig, '.concoct_part_') OR (may_have_pieces AND contig_id IS NOT NULL);

CREATE OR REPLACE TEMP TABLE merged AS
SELECT DISTINCT ON (binning_id, whole) *
FROM (
    SELECT binning_id, sample_id, whole, contig_id, bin_id, count(*) AS n, min(position) AS position
    FROM piece
    GROUP BY ALL
)
ORDER BY binning_id, whole, n DESC, position;

DELETE FROM stranger WHERE position IN (SELECT position FROM piece);

INSERT INTO stranger BY NAME
SELECT position, binning_id, sample_id, bin_id, whole AS contig FROM merged WHERE contig_id IS NULL;

INSERT INTO linked SELECT binning_id, bin_id, contig_id FROM merged WHERE contig_id IS NOT NULL;

UPDATE tally SET n_rows = n_rows - n_pieces + n_merged, n_known = n_known + n_found
FROM (
    SELECT binning_id, sum(n_pieces) AS n_pieces, count(*) AS n_merged, count(contig_id) AS n_found
    FROM (SELECT binning_id, whole, contig_id, count(*) AS n_pieces FROM piece GROUP BY ALL)
    GROUP BY binning_id
) AS change
WHERE tally.binning_id = change.binning_id;

-- A bin may lose every vote.
DELETE FROM label
WHERE binning_id IN (SELECT binning_id FROM merged) AND (binning_id, bin_id) NOT IN (
    SELECT (binning_id, bin_id) FROM linked UNION SELECT (binning_id, bin_id) FROM stranger
);

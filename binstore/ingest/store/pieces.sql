-- Put each contig where most of its pieces are, and on a tie where the first is.
-- Reads piece. Returns the pieces that no binning names any more.

DELETE FROM piece
WHERE (binning_id, whole_id) IN (
    SELECT (binning_id, contig_id) FROM _store.membership SEMI JOIN piece USING (binning_id)
) AND whole_id IS NOT NULL;

CREATE OR REPLACE TEMP TABLE new_whole AS
SELECT
    sample_id, whole AS contig,
    ((SELECT max(contig_id) FROM _store.contig) + row_number() OVER ())::INTEGER AS contig_id
FROM (SELECT DISTINCT sample_id, whole FROM piece WHERE whole_id IS NULL);

INSERT INTO _store.contig BY NAME FROM new_whole;

DELETE FROM _store.membership USING piece
WHERE membership.binning_id = piece.binning_id AND contig_id = piece_id;

INSERT INTO _store.membership BY NAME
SELECT binning_id, arg_min(bin_id, (-n, first, bin_id)) AS bin_id, contig_id, 1 AS copies, true AS is_first
FROM (
    SELECT
        binning_id, coalesce(whole_id, contig_id) AS contig_id, bin_id,
        count(*) AS n, min(number::INTEGER) AS first
    FROM piece
    LEFT JOIN new_whole ON new_whole.sample_id = piece.sample_id AND contig = whole
    GROUP BY ALL
)
GROUP BY binning_id, contig_id
ORDER BY binning_id;

-- A bin may lose every vote.
DELETE FROM _store.bin
WHERE binning_id IN (SELECT binning_id FROM piece) AND (binning_id, bin_id) NOT IN (
    SELECT (binning_id, bin_id) FROM _store.membership SEMI JOIN piece USING (binning_id)
);

SELECT DISTINCT piece_id FROM piece ANTI JOIN _store.membership ON contig_id = piece_id;

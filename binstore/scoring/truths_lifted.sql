-- The genome that each bin of a truth of $dataset counts as, at $rank or the truth's own rank.
--
-- Reads the view `ancestor`, and creates lifted_genome.
-- A genome without a taxon at the rank stays a genome of its own. A label without one says nothing.

CREATE OR REPLACE TEMP TABLE lifted_genome AS
WITH placed AS (
    SELECT truth.binning_id AS truth_id, bin.bin_id, ancestor.taxon, coalesce(name, bin) AS name
    FROM _store.named_binning AS truth
    JOIN _store.bin USING (binning_id)
    LEFT JOIN ancestor
        ON (ancestor.binning_id, ancestor.bin_id) = (bin.binning_id, bin.bin_id)
        AND ancestor.rank = coalesce($rank, label_rank)
    WHERE dataset = $dataset AND role = 'truth' AND (label_rank IS NULL OR name IS NOT NULL)
),

named AS (
    SELECT
        truth_id, bin_id, taxon IS NOT NULL AS is_taxon,
        if(
            is_taxon AND count(DISTINCT coalesce(taxon, '')) OVER (PARTITION BY truth_id, name) > 1,
            name || ' (' || taxon || ')',
            name
        ) AS genome
    FROM placed
)

SELECT *, (dense_rank() OVER (PARTITION BY truth_id ORDER BY genome))::INTEGER AS genome_id FROM named;

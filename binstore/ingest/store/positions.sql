-- Store the genomes, sequences and alignments of the truth $binning, in place of its bins.
-- Reads given_alignment, given_sequence and given_genome (see positions.py).

CREATE OR REPLACE TEMP TABLE numbered_genome AS
SELECT
    $binning AS binning_id, genome.bin_id, genome, coalesce(given_genome.taxon, bin.taxon) AS taxon,
    clades
FROM (SELECT DISTINCT bin_id, genome FROM given_sequence) AS genome
LEFT JOIN given_genome USING (genome)
LEFT JOIN (FROM _store.bin WHERE binning_id = $binning) AS bin ON bin.bin = genome.genome
ORDER BY genome.bin_id;

DELETE FROM _store.bin WHERE binning_id = $binning;

INSERT INTO _store.bin BY NAME SELECT binning_id, bin_id, genome AS bin, taxon FROM numbered_genome;

INSERT INTO _store.clade BY NAME
SELECT binning_id, bin_id, generate_subscripts(clades, 1) AS level, unnest(clades) AS clade
FROM numbered_genome;

INSERT INTO _store.reference_sequence BY NAME
SELECT $binning AS binning_id, sequence_id, bin_id, sequence, length FROM given_sequence;

INSERT INTO _store.alignment BY NAME
SELECT $binning AS binning_id, contig_id, contig_start, contig_stop, sequence_id, start, stop
FROM given_alignment;

-- A genome's flags are its group, unless the user gave it another.
UPDATE _store.genome_info AS old
SET genome_group = new.genome_group
FROM (FROM given_genome JOIN _store.sample ON sample_id = $sample) AS new
WHERE (old.dataset, old.genome) = (new.dataset, new.genome)
    AND regexp_full_match(coalesce(old.genome_group, ''), '(organism|virus|plasmid|\+)*');

INSERT INTO _store.genome_info BY NAME
SELECT dataset, genome, genome_group, MAP {} AS attributes
FROM given_genome
JOIN _store.sample ON sample_id = $sample
ANTI JOIN _store.genome_info USING (dataset, genome)
WHERE genome_group IS NOT NULL
ORDER BY genome;

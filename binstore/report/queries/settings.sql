SELECT * EXCLUDE (dataset) REPLACE (nullif(excluded_genomes, []) AS excluded_genomes)
FROM scorings
WHERE dataset = $dataset

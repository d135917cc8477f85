-- Delete the rankings that no longer hold, and list the boards that lack one.

CREATE OR REPLACE TEMP TABLE current_basis AS
SELECT
    dataset, kind, scoring,
    bit_xor(hash(sample, run, binning_id, truth_id, settings, score)) AS basis
FROM _store.named_binning
JOIN scorings AS settings USING (dataset)
LEFT JOIN _store.score USING (scoring, binning_id)
WHERE role = 'run' AND truth_id IS NOT NULL
GROUP BY dataset, kind, scoring;

DELETE FROM _store.ranking
WHERE (dataset, scoring, basis) NOT IN (SELECT (dataset, scoring, basis) FROM current_basis);

SELECT dataset, kind, scoring, taxon_rank, basis
FROM current_basis
ANTI JOIN _store.ranking USING (dataset, scoring)
LEFT JOIN (SELECT DISTINCT dataset, scoring, taxon_rank FROM _store.ranked_score) USING (dataset, scoring)
ORDER BY ALL;

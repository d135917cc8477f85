-- Each dataset that has a run, with each of its scorings. Those with a truth come first.
WITH content AS (
    SELECT
        dataset, kind, count(truth_id) > 0 AS has_truth, bool_or(has_memberships) AS has_memberships,
        count(DISTINCT sample) AS n_samples,
        list_sort(list(DISTINCT {entry: entry, run: run})) AS entries
    FROM _store.named_binning
    WHERE role = 'run' AND (len($samples) = 0 OR list_contains($samples, sample))
    GROUP BY dataset, kind
),

-- Asking once what there is spares the planning of each query that would find nothing.
extras AS (
    SELECT
        dataset, string_agg(DISTINCT label_rank, ', ' ORDER BY label_rank) AS label_rank,
        list(DISTINCT program) FILTER (program IS NOT NULL) AS programs,
        {
            comparisons: bool_or(binning_id IN (SELECT binning_b FROM _store.comparison) AND role = 'run'),
            coverage: bool_or(sample_id IN (SELECT sample_id FROM _store.contig WHERE coverage > 0)),
            genome_groups: bool_or(dataset IN (SELECT dataset FROM _store.genome_info)),
            histograms: bool_or(binning_id IN (SELECT binning_id FROM _store.mad_bar)),
            parameters: bool_or(role = 'run' AND cardinality(parameters) + cardinality(metadata) > 0),
            positions: bool_or(binning_id IN (SELECT binning_id FROM _store.reference_sequence)),
            whole_genomes: bool_and(
                binning_id IN (SELECT binning_id FROM _store.reference_sequence WHERE length IS NOT NULL)
            ) FILTER (role = 'truth')
        } AS holds
    FROM _store.binning
    JOIN _store.sample USING (sample_id)
    LEFT JOIN _store.bin_report USING (binning_id)
    GROUP BY dataset
)

SELECT content.*, scoring, struct_insert(scorings, label_rank := label_rank) AS settings, programs, holds
FROM content
JOIN scorings USING (dataset)
JOIN extras USING (dataset)
WHERE (len($datasets) = 0 OR list_contains($datasets, dataset)) AND coalesce(scoring = $scoring, true)
ORDER BY NOT has_truth, dataset, scoring != 'default', scoring

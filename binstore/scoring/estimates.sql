-- Count the good MAGs of every run into `counted_mags`, and store the rows that differ.

CREATE OR REPLACE TEMP TABLE counted_mags AS
WITH reported AS (SELECT binning_id, list(program) AS programs FROM _store.bin_report GROUP BY ALL),

judged_run AS (
    SELECT
        dataset, scoring, binning_id, require_gunc,
        coalesce(list_contains(programs, 'gunc'), false) AS has_gunc,
        coalesce(list_contains(programs, 'gtdbtk'), false) AS has_taxa,
        bool_or(has_taxa) OVER (PARTITION BY dataset) AS dataset_has_taxa
    FROM _store.named_binning
    JOIN mag_criteria USING (dataset)
    LEFT JOIN reported USING (binning_id)
    WHERE kind = 'genome' AND role = 'run' AND NOT failed AND (
        list_contains(programs, estimator) OR (takes_other AND list_contains(programs, 'other'))
        -- A run without a bin has nothing to report on.
        OR (has_memberships AND binning_id NOT IN (SELECT DISTINCT binning_id FROM _store.bin))
    )
),

counted AS (
    SELECT
        scoring, binning_id, count(estimated_quality) AS n_estimated,
        count(*) FILTER (estimated_quality = 'high') AS n_high,
        count(*) FILTER (estimated_quality != 'low') AS n_good
    FROM _store.rated_bin
    GROUP BY ALL
),

taxa AS (
    SELECT
        scoring, binning_id,
        count(DISTINCT species) FILTER (estimated_quality = 'high') AS high_species,
        count(DISTINCT genus) FILTER (estimated_quality = 'high') AS high_genera,
        count(DISTINCT species) AS good_species, count(DISTINCT genus) AS good_genera
    FROM _store.rated_bin
    JOIN _store.classified_bin USING (binning_id, bin)
    WHERE estimated_quality != 'low'
    GROUP BY ALL
),

joined AS (
    SELECT *, if(has_taxa OR (dataset_has_taxa AND coalesce(n_good, 0) = 0), 0, NULL) AS no_taxon
    FROM judged_run
    LEFT JOIN counted USING (scoring, binning_id)
    LEFT JOIN taxa USING (scoring, binning_id)
    WHERE has_gunc OR NOT require_gunc OR n_estimated IS NULL
)

SELECT
    scoring, binning_id,
    coalesce(n_high, 0) AS high_quality_mags, coalesce(n_good, 0) AS medium_quality_mags,
    coalesce(high_species, no_taxon) AS high_quality_species,
    coalesce(good_species, no_taxon) AS medium_quality_species,
    coalesce(high_genera, no_taxon) AS high_quality_genera,
    coalesce(good_genera, no_taxon) AS medium_quality_genera,
    coalesce(n_estimated, 0) AS estimated_bins
FROM joined;

DELETE FROM _store.mag_score
WHERE (scoring, binning_id) IN (
    SELECT (scoring, binning_id) FROM (FROM _store.mag_score EXCEPT FROM counted_mags)
);

INSERT INTO _store.mag_score BY NAME
FROM counted_mags ANTI JOIN _store.mag_score USING (scoring, binning_id)
ORDER BY scoring, binning_id;

{# Who recovered each genome in each sample. A run that names no tool stands for itself. #}
found AS (
    SELECT sample, genome, entry, tool, coalesce(tool, run) AS finder, quality
    FROM genomes
    JOIN (SELECT dataset, sample, entry, tool FROM runs) USING (dataset, sample, entry)
    WHERE {{ shown }} AND quality IN ('high', 'medium') AND NOT excluded
),

finders AS (SELECT count(DISTINCT coalesce(tool, run)) AS n_finders FROM runs WHERE {{ shown_runs }})

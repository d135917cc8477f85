{# Who recovered each genome in each sample. A run that names no tool stands for itself. #}
tools AS (SELECT sample, entry, tool, coalesce(tool, run) AS finder FROM runs WHERE {{ shown_runs }}),

found AS (
    SELECT sample, genome, entry, tool, finder, quality
    FROM genomes
    JOIN tools USING (sample, entry)
    WHERE {{ shown }} AND quality IN ('high', 'medium') AND NOT excluded
),

finders AS (SELECT count(DISTINCT finder) AS n_finders FROM tools)

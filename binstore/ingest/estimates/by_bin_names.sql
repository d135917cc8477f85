-- Fill in the run, sample and assembly of the rows in `open_row`, whose files are in `open_file`.

-- A bin of the same name that is stored or in a report of `named_file`,
-- unless any name of the file would fit several runs. The names of one run without memberships
-- prove little, so there a name in the path counts for more.
CREATE OR REPLACE TEMP TABLE namesake AS
WITH known_bin AS (
    SELECT run, sample, assembly, plain_name(bin) AS bin, bool_or(has_memberships) AS has_memberships
    FROM (
        SELECT run, sample, assembly, bin, has_memberships
        FROM (SELECT binning_id, bin FROM _store.bin UNION ALL SELECT binning_id, bin FROM _store.bin_estimate)
        JOIN _store.named_binning USING (binning_id)
        WHERE dataset = $dataset AND role = 'run'
        UNION ALL
        SELECT named.run, named.sample, named.assembly, bin, false
        FROM report_row JOIN named_file AS named USING (file)
    )
    GROUP BY ALL
),

candidate AS (
    SELECT
        row_id, file, known.run, known.sample, known.assembly,
        has_memberships OR open_row.run IS NOT NULL OR NOT has_name AS is_telling
    FROM open_row
    JOIN open_file USING (file)
    JOIN known_bin AS known USING (bin)
    WHERE NOT names_another_run
        AND coalesce(open_row.run, known.run) = known.run
        AND coalesce(open_row.sample, known.sample) = known.sample
        AND coalesce(open_row.assembly = known.assembly, true)
)

FROM candidate
SEMI JOIN (
    SELECT file FROM candidate
    GROUP BY file
    HAVING count(*) = count(DISTINCT row_id) AND (bool_or(is_telling) OR count(DISTINCT run) > 1)
) USING (file);

UPDATE open_row SET run = namesake.run, sample = namesake.sample, assembly = namesake.assembly
FROM namesake
WHERE open_row.row_id = namesake.row_id;

-- The names that nf-core/mag gives, placed as the rows of its map of contigs are. The refined bins
-- of all binners are DAS Tool's.
UPDATE open_row
SET run = if(regexp_matches(told.binner, 'Refined$|^DASTool'), 'DASTool', told.binner),
    sample = told.sample,
    assembly = coalesce(open_row.assembly, if(is_unnamed, NULL, told.assembler))
FROM (
    SELECT
        *,
        $keeps_whole_names OR (count(DISTINCT assembler) OVER (PARTITION BY sample) = 1 AND sample IN (
            SELECT sample FROM _store.named_binning WHERE dataset = $dataset AND role = 'run'
            GROUP BY sample HAVING count(assembly) = 0
        )) AS is_unnamed
    FROM (
        SELECT *, coalesce(given, if($keeps_whole_names, assembler || '-' || name, name)) AS sample
        FROM (
            SELECT row_id, sample AS given, unnest(regexp_extract(bin, $nf_core, ['assembler', 'binner', 'name']))
            FROM open_row
            WHERE run IS NULL AND regexp_matches(bin, $nf_core)
        )
    )
) AS told
WHERE open_row.row_id = told.row_id;

-- A run or a binner in every name. A refiner's report has them too, but its path then names it.
UPDATE open_row SET run = word
FROM (
    SELECT row_id, file, nullif(regexp_extract(bin, $run_word, 1), '') AS word
    FROM open_row JOIN open_file USING (file)
    WHERE open_row.run IS NULL AND NOT names_a_refiner
    WINDOW per_file AS (PARTITION BY file)
    QUALIFY bool_and(word IS NOT NULL) OVER per_file
        -- If the bins all tell the same, a name in the path tells more.
        AND (NOT has_name OR min(word) OVER per_file != max(word) OVER per_file)
) AS told
WHERE open_row.row_id = told.row_id;

-- A stored sample in every name. Each name ends in a number, which is not the sample.
UPDATE open_row SET sample = word
FROM (
    SELECT row_id, file, nullif(regexp_extract(regexp_replace(bin, '[._-]\d+$', ''), $sample_word, 1), '') AS word
    FROM open_row
    WHERE sample IS NULL
    QUALIFY bool_and(word IS NOT NULL) OVER (PARTITION BY file)
) AS told
WHERE open_row.row_id = told.row_id;

-- Other bins go with the rest of their file, if that is about one run.
UPDATE open_row SET run = lone.run, sample = lone.sample, assembly = lone.assembly
FROM (
    FROM (SELECT DISTINCT file, run, sample, assembly FROM namesake)
    QUALIFY count(*) OVER (PARTITION BY file) = 1
) AS lone
WHERE open_row.file = lone.file AND (open_row.run IS NULL OR open_row.sample IS NULL)
    AND coalesce(open_row.run, lone.run) = lone.run
    AND coalesce(open_row.sample, lone.sample) = lone.sample;

"""BinBencher's counts for genomes in bare DuckDB: no checks, no clades, and nothing is stored."""

import sys
from pathlib import Path

import duckdb

_PARSE = """
CREATE TABLE reference AS
FROM read_json($file, columns = {genomes: 'VARCHAR[][]', sequences: 'VARCHAR[][]'},
    maximum_object_size = $size, format = 'unstructured');

CREATE TABLE source AS
SELECT genome, item[1] AS source, sum(item[2]::BIGINT) OVER (PARTITION BY genome) AS genome_bp
FROM (SELECT g[1] AS genome, unnest(from_json(g[3], '[["VARCHAR"]]')) AS item
    FROM (SELECT unnest(genomes) AS g FROM reference));

CREATE TABLE span AS
SELECT contig, length, item[1] AS source, item[2]::BIGINT - 1 AS start, item[3]::BIGINT AS stop
FROM (SELECT s[1] AS contig, s[2]::BIGINT AS length,
        unnest(from_json(s[3], '[["VARCHAR"]]')) AS item
    FROM (SELECT unnest(sequences) AS s FROM reference));

DROP TABLE reference"""

# Each simulated contig has one span, so its length needs no care to count once.
_COUNT = """
WITH placed AS (
    SELECT *, max(stop) OVER (
        PARTITION BY clustername, source ORDER BY start, stop
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reached
    FROM read_csv($file, delim = '\t', all_varchar = true) JOIN span ON contig = contigname
),
fit AS (
    SELECT genome, genome_bp, sum(greatest(0, stop - greatest(start, reached))) AS covered,
        sum(sum(length)) OVER (PARTITION BY clustername) - sum(length) AS foreign_bp
    FROM placed JOIN source USING (source) GROUP BY clustername, genome, genome_bp
)
SELECT count(DISTINCT genome) FROM fit
WHERE covered / genome_bp >= 0.6 AND covered / (covered + foreign_bp) >= 0.8"""


def count(reference: Path, runs: list[Path]) -> list[int]:
    """Count for each run the genomes with a recall of 0.6 and a precision of 0.8."""
    with duckdb.connect() as connection:
        first, _, rest = _PARSE.partition(";")
        connection.execute(first, {"file": str(reference), "size": reference.stat().st_size + 1})
        connection.execute(rest)
        return [connection.execute(_COUNT, {"file": str(run)}).fetchall()[0][0] for run in runs]


if __name__ == "__main__":
    output, reference, *runs = map(Path, sys.argv[1:])
    output.write_text("".join(f"{n}\n" for n in count(reference, runs)))

"""The least that any scorer must do: load CAMI files, and count what bins and genomes share."""

import sys

import duckdb

truth, *runs = sys.argv[1:]
options = "skip = 3, header = false, delim = '\t', auto_detect = false"
duckdb.execute(
    f"""CREATE TABLE truth AS FROM read_csv(
        $truth, {options}, columns = {{contig: 'VARCHAR', genome: 'VARCHAR', length: 'BIGINT'}})""",
    {"truth": truth},
)
duckdb.execute(
    f"""CREATE TABLE member AS SELECT filename AS run, * FROM read_csv(
        $runs, {options}, columns = {{contig: 'VARCHAR', bin: 'VARCHAR'}})""",
    {"runs": runs},
)
duckdb.execute(
    """CREATE TABLE cell AS SELECT run, bin, genome, count(*), sum(length)
    FROM member JOIN truth USING (contig) GROUP BY ALL"""
)

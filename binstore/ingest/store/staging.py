"""The one pass over a spool's text, which leaves its rows in the temporary table ``staged``."""

from binstore.ingest.read.spool import DETAILS, Spool
from binstore.store import Session

_KNOWN_ONE_BY_ONE = "SELECT binning_id, bin_id, contig_id FROM binned WHERE contig_id IS NOT NULL"
# The few rows of bins would go to one core. A window deals them out again, a binning at a time.
_KNOWN_BY_BIN = """
    SELECT binning_id, bin_id, unnest(contig_ids) AS contig_id
    FROM (
        FROM binned WHERE contig_ids IS NOT NULL
        QUALIFY row_number() OVER (PARTITION BY binning_id ORDER BY bin_id) > 0
    )"""


def stage_rows(session: Session, spool: Spool, *, by_bin: bool) -> str:
    """Look up each name as its row is read, so that only those of new contigs are kept as text.

    With ``by_bin``, the known contigs of a plain spool become one row for each bin, which is
    quicker and smaller, and all rows lose their order. The view ``entry`` serves either way.
    Return SQL for the memberships of the known contigs, which holds once labels.sql has run.
    """
    columns = ["binning_id", "bin", "fault IS NULL AS is_sound", *spool.details]
    columns += ["if(contig_id IS NULL, contig, NULL) AS new_name"]
    # Columns that no file has stay out of the table, where they would double its size.
    absent = [f"NULL::{DETAILS[name]} AS {name}" for name in DETAILS if name not in spool.details]
    if spool.has_spaces or spool.renames:
        columns += ["written"]
    if by_bin:
        columns += [
            "count(*) AS n_rows",
            "list(contig_id) FILTER (contig_id NOTNULL) AS contig_ids",
        ]
        absent += ["NULL::INTEGER AS contig_id"]
    else:
        columns += ["contig_id"]
        absent += ["1 AS n_rows"]
    has_one_sample = session.value("SELECT min(sample_id) = max(sample_id) FROM pending")
    # DuckDB takes a file of unknown size for a small one, and would build its hash table of that.
    with session.joining_as_written():
        session.run(
            f"""CREATE OR REPLACE TEMP TABLE staged AS
            SELECT {", ".join(columns)}
            FROM ({spool.rows()})
            LEFT JOIN (
                SELECT sample_id, contig, contig_id FROM _store.contig
                WHERE sample_id IN (SELECT sample_id FROM pending)
            ) USING ({"contig" if has_one_sample else "sample_id, contig"})
            {"GROUP BY ALL" if by_bin else ""};

            CREATE OR REPLACE TEMP VIEW entry AS SELECT *, {", ".join(absent)} FROM staged"""
        )
    return _KNOWN_BY_BIN if by_bin else _KNOWN_ONE_BY_ONE

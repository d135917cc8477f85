"""Joining databases: the shards of one study, or the results of two labs."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from binstore.errors import BinstoreError, InputError, raise_all
from binstore.ingest.check.samples import check_samples
from binstore.ingest.check.mismatch import likely_renaming
from binstore.log import progress
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
from binstore.store.connection import attached
from binstore.store.definition import DECLARED_TABLES, table_columns
from binstore.store.removal import BINNING_KEYS, forget_scores
from binstore.taxonomy.checks import check_labels
from binstore.taxonomy.stored import require_lineages

_MATCHED = ("dataset", "scoring", "sample", "contig", "binning")
"""Tables that the .sql files match by name. All others hang on them."""
_MAPS = {"sample_id": "sample_map", "contig_id": "contig_map"}
_MAPS |= dict.fromkeys(BINNING_KEYS, "binning_map")
_KEYS = {
    "genome_info": ["dataset", "genome"],
    "side_file": ["dataset", "source_path"],
    "taxon": ["dataset", "label"],
    "contig_value": ["contig_id", "variable"],
}
"""What identifies a row, in the tables that do not hang on a binning."""


def merge(store: Store, others: str | PathLike[str] | Iterable[str | PathLike[str]]) -> int:
    """Add all that other databases hold, with their scores. Return how many runs were new."""
    paths = [Path(others)] if isinstance(others, str | PathLike) else [*map(Path, others)]
    for path in paths:
        if not path.is_file():
            raise InputError(path, None, "this is no file", "Check the path. Restore a dump first.")
    paths = [path for path in paths if path.resolve() != store.path.resolve()]
    n_new = 0
    with store.write(create=True, allow=paths) as session:
        for number, path in enumerate(paths, 1):
            progress(f"merging {number} of {len(paths)}: {path}")
            with attached(session, path):
                n_new += _merge_other(session, path)
        refresh(session)
    return n_new


def _merge_other(session: Session, path: Path) -> int:
    session.script(__package__, "match.sql")
    fix = "Remove or rename it in one of the databases."
    conflicts = session.script(__package__, "conflicts.sql").fetchall()
    raise_all([InputError(path, None, cause, fix) for (cause,) in conflicts])
    _check_plasmid_names(session, path)
    session.script(__package__, "adopt.sql")
    forget_scores(session, session.column("SELECT new_id FROM outdated WHERE is_ours"))
    tables = table_columns(session, "other")
    for table, columns in table_columns(session).items():
        if table in tables and table not in (*_MATCHED, *DECLARED_TABLES, "ranking"):
            _copy(session, path, table, columns)
    _check_together(session)
    return int(session.value("SELECT count(*) FROM binning_map WHERE is_new AND role = 'run'"))


def _check_plasmid_names(session: Session, path: Path) -> None:
    """Plasmid binnings may share no contig, unless a prefix or suffix is all that parts them."""
    for sample, theirs, ours in session.rows(
        """WITH apart AS (
            SELECT sample_id, sample FROM contig_pair JOIN sample_map ON new_id = sample_id
            WHERE NOT is_new GROUP BY ALL HAVING count(our_id) = 0),
        theirs AS (
            SELECT sample_id, sample, list(contig ORDER BY contig) AS names
            FROM contig_pair JOIN apart USING (sample_id) GROUP BY ALL)
        SELECT sample, names, ours FROM theirs JOIN (
            SELECT sample_id, list(contig) AS ours
            FROM _store.contig SEMI JOIN apart USING (sample_id) GROUP BY ALL
        ) USING (sample_id) ORDER BY sample"""
    ):
        if mend := likely_renaming(theirs, set(ours)):
            cause = f"no contig of sample {sample!r} is the same there. {mend.cause}"
            raise InputError(path, None, cause, "Ingest one side again, with --rename.")


def _check_together(session: Session) -> None:
    """Refuse what an ingest of both sides' files would have refused."""
    if shared := session.column("SELECT b.new_id FROM binning_map b JOIN sample_map s ON s.new_id = sample_id WHERE b.is_new AND NOT s.is_new"):
        raise_all(check_samples(session, dict.fromkeys(shared)))
    last_id = session.value("SELECT max(binning_id) FROM _store.binning")
    for dataset in session.column("SELECT dataset FROM other._store.dataset WHERE kind = 'taxon'"):
        require_lineages(session, dataset)
        check_labels(session, "taxon", after=last_id)


def _copy(session: Session, path: Path, table: str, columns: Sequence[str]) -> None:
    """Copy the rows of a table that are new, under our keys."""
    ids = [column for column in columns if column in _MAPS]
    binnings = [column for column in ids if column in BINNING_KEYS]
    renumbered = ", ".join(f"by_{column}.new_id AS {column}" for column in ids)
    replacing = f"REPLACE ({renumbered})" if ids else ""
    rows = f"SELECT theirs.* {replacing} FROM other._store.{table} AS theirs"
    for column in ids:
        rows += f" JOIN {_MAPS[column]} AS by_{column} ON by_{column}.old_id = theirs.{column}"

    if not binnings:
        key = ", ".join(_KEYS[table])
        disputed = session.rows(
            f"""CREATE OR REPLACE TEMP TABLE differing AS {rows} EXCEPT FROM _store.{table};
            SELECT {key} FROM differing SEMI JOIN _store.{table} USING ({key})
            ORDER BY ALL LIMIT 1"""
        )
        # Contig values only wait for the next refinement, so ours may simply stay.
        if disputed and table != "contig_value":
            cause = f"{path}: the databases disagree on the {table} row {disputed[0]}"
            raise BinstoreError(cause, "Load the same files into both.")
        session.run(
            f"""INSERT INTO _store.{table} BY NAME
            FROM differing ANTI JOIN _store.{table} USING ({key})"""
        )
        return

    key = ", ".join(binnings + ["scoring"] * ("scoring" in columns))
    is_current = [
        f"{name} NOT IN (SELECT new_id FROM outdated WHERE NOT is_ours)" for name in binnings
    ]
    session.run(
        f"""INSERT INTO _store.{table} BY NAME
        FROM ({rows}) ANTI JOIN (
            SELECT DISTINCT {key} FROM _store.{table}
            WHERE {binnings[0]} IN (SELECT new_id FROM binning_map WHERE NOT is_new)
        ) USING ({key})
        WHERE {" AND ".join(is_current) if "scoring" in columns else "true"}"""
    )

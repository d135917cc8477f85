"""Values of contigs to filter on, beyond those that come with the assembly."""

import glob
import math
from collections.abc import Callable, Sequence
from pathlib import Path

from binstore.errors import InputError, examples
from binstore.formats.catalog import CONTIG_NAMES
from binstore.formats.delimited import column_name, read_records
from binstore.ingest.discover.patterns import fill
from binstore.operations.refine.parents import Parent
from binstore.store import Session
from binstore.store.session import literal
from binstore.store.side_files import remember

_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
MAX_VALUE = 1e100  # Keeps the squares of a standard deviation finite.


def load_values(
    session: Session,
    dataset: str,
    parents: Sequence[Parent],
    variable: str,
    pattern: str,
    read: Callable[[Path], dict[str, float]],
) -> None:
    """Read and store the values of each parent's contigs, from a file of its own."""
    for path, parent in _files(parents, pattern).items():
        if not parent.n_members:
            continue
        found = read(path)
        remember(session, dataset, [path])
        if not store_values(session, parent.sample_id, variable, [*found], [*found.values()]):
            cause = f"it gives no contig of {parent.place} a {variable}"
            cause += f": it has {examples([*found])}" if found else ""
            raise InputError(path, None, cause, "Check that it was made from that assembly.")


def _files(parents: Sequence[Parent], pattern: str) -> dict[Path, Parent]:
    """Refuse one file for two assemblies, whose contigs may well have the same names."""
    files: dict[Path, Parent] = {}
    for parent in parents:
        path = Path(fill(pattern, {"sample": parent.sample, "assembly": parent.assembly or ""}))
        if (other := files.setdefault(path, parent)) is not parent:
            what = "assembly" if other.sample == parent.sample else "sample"
            cause = f"nothing says whether this file is for {other.place} or {parent.place}"
            raise InputError(pattern, None, cause, f"Add --{what}, or put {{{what}}} in the path.")
    return files


def read_values(path: Path, title: str) -> dict[str, float]:
    """Read one column of a table of contigs. A contig without a value is left out."""
    values: dict[str, float] = {}
    for line, row in read_records(path, {"contig": CONTIG_NAMES, title: column_name(title)}):
        contig, text = row["contig"].partition(" ")[0], row[title]
        if text.lower() in _MISSING:
            continue
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not abs(value) < MAX_VALUE:
            fix = (
                "Write numbers such as 1234.5, with a decimal point, and leave unknown ones empty."
            )
            raise InputError(path, line, f"the {title} {text!r} is not a finite number", fix)
        if values.setdefault(contig, value) != value:
            cause = f"contig {contig!r} has another {title} in an earlier row"
            raise InputError(path, line, cause, "Give each contig one row.")
    return values


def store_values(
    session: Session, sample_id: int, variable: str, contigs: Sequence[str], values: Sequence[float]
) -> int:
    """Replace a sample's values of a variable. Return how many belong to contigs that it has."""
    file = session.scratch / "values.tsv"
    rows = map("{}\t{}\n".format, contigs, values, strict=True)
    file.write_text("".join(rows), "utf-8", newline="\n")
    n_stored: int = session.value(
        f"""DELETE FROM _store.contig_value WHERE variable = $variable
            AND contig_id IN (SELECT contig_id FROM _store.contig WHERE sample_id = $sample_id);

        INSERT INTO _store.contig_value
        SELECT contig_id, $variable, value
        FROM read_csv(
            {literal(glob.escape(str(file)))}, columns = {{contig: 'VARCHAR', value: 'DOUBLE'}},
            auto_detect = false, hive_partitioning = false, header = false, delim = '\t',
            quote = '', escape = ''
        )
        JOIN _store.contig USING (contig)
        WHERE sample_id = $sample_id""",
        sample_id=sample_id,
        variable=variable,
    )
    return n_stored

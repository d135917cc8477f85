"""What can be wrong with the rows of a spool. Each check is one query while all is well."""

from collections.abc import Mapping, Sequence

from binstore.errors import BinstoreError, InputError, counted
from binstore.ingest.plan.changes import Change
from binstore.ingest.read.pending import PendingBinning
from binstore.ingest.read.spool import Located, Spool
from binstore.log import note
from binstore.metrics.kinds import Kind
from binstore.store import Session

Errors = list[BinstoreError]


def faulty_rows(session: Session, spool: Spool, kind: Kind) -> Errors:
    """Refuse rows of the wrong shape, and different names that would become one."""
    errors: Errors = []
    n_faulty = dict(
        session.rows("SELECT binning_id, sum(n_faulty) FROM label WHERE n_faulty > 0 GROUP BY ALL")
    )
    if n_faulty:
        for binning_id, (path, line, row) in spool.locate("fault IS NOT NULL").items():
            if n := n_faulty.get(binning_id):
                cause = row["fault"] + (f" ({n:,} rows are at fault)" if n > 1 else "")
                errors.append(InputError(path, line, cause, _fix_for(row["fault"])))
    if spool.has_spaces:
        fix = "A name ends at its first space. Make the names distinct there, in all files."
        for path, line, row in _merged_names(
            session, spool, "contains(binned.written, ' ')", "true"
        ):
            cause = (
                f"{row['written']!r} and another name are both {row['contig']!r} up to the space"
            )
            errors.append(InputError(path, line, cause, fix))
    if spool.renames and not kind.counts_copies:
        fix = "Narrow --rename. If the file holds several samples, use --split in its place."
        for path, line, row in _merged_names(session, spool, "true", "min(bin_id) != max(bin_id)"):
            cause = (
                f"--rename makes {row['contig']!r} of both {row['written']!r} and another contig"
            )
            errors.append(InputError(path, line, cause, fix))
    return errors


def _fix_for(fault: str) -> str:
    if "has more than" in fault:
        return (
            "Give a contig that is in several bins one row for each. "
            "If the other fields are no bins, say with --columns which ones count."
        )
    if "may mark thousands" in fault:
        return "Write the lengths with digits only. In a spreadsheet, format the column as General."
    if "too few" in fault:
        return "Correct the row. Every row needs the fields and the separator of the first."
    return "Correct the row. If the column holds something else, say so with --columns."


def _merged_names(session: Session, spool: Spool, where: str, having: str) -> list[Located]:
    """Find for each binning a row whose contig is written in another way elsewhere."""
    if not session.value(
        f"""CREATE OR REPLACE TEMP TABLE merged_name AS
        SELECT binning_id, max(written) AS written FROM binned WHERE {where}
        GROUP BY binning_id, contig_id, new_name
        HAVING min(binned.written) != max(binned.written) AND {having}"""
    ):
        return []
    is_merged = "(binning_id, written) IN (SELECT (binning_id, written) FROM merged_name)"
    return [*spool.locate(is_merged).values()]


def conflicting_lengths(session: Session, spool: Spool) -> Errors:
    """Refuse lengths that disagree with those of other rows or files."""
    conflicts = session.records(
        """CREATE OR REPLACE TEMP TABLE conflict AS
        SELECT binning_id, contig, new.length, old.length AS other, source_path
        FROM contig_update AS new JOIN _store.contig AS old USING (contig_id)
        LEFT JOIN length_source USING (contig_id)
        WHERE new.length != old.length;
        FROM conflict"""
    )
    if not conflicts:
        return []
    others = {(row["binning_id"], row["contig"]): row for row in conflicts}
    errors: Errors = []
    at_fault = "(binning_id, contig, length) IN (SELECT (binning_id, contig, length) FROM conflict)"
    for binning_id, (path, line, row) in spool.locate(at_fault).items():
        other = others[binning_id, row["contig"]]
        cause = (
            f"contig {row['contig']!r} is {row['length']:,} bp here, but {other['other']:,} bp in "
            f"{other['source_path'] or 'another row or file of this ingest'}"
        )
        fix = "Check that all files of the sample come from the same assembly, and are whole."
        errors.append(InputError(path, line, cause, fix))
    return errors


def empty_references(session: Session, changes: Sequence[Change], kind: Kind) -> Errors:
    """Refuse a truth or an assembly without contigs. Only an isolate may lack plasmids."""
    if kind.judges_unlabelled or changes[0].role == "run":
        return []
    has_bins = set(session.column("SELECT DISTINCT binning_id FROM label WHERE is_bin"))
    fix = "Check that this is the file you meant."
    return [
        change.source.error(f"{change.what} lists no contig in a bin", fix)
        for change in changes
        if change.binning_id not in has_bins
    ]


def repeated_contigs(
    session: Session, binnings: Mapping[int, PendingBinning], kind: Kind
) -> Errors:
    """Refuse a folder in which the assembly passes for a bin, and tell of bins that overlap."""
    if kind.counts_copies:
        return []
    errors: Errors = []
    for binning_id, n_repeated, largest, n_largest, n_rows in session.rows(
        """WITH size AS (
            SELECT binning_id, bin, count(*) AS n, count_if(is_first) AS n_first
            FROM folded JOIN label USING (binning_id, bin_id) GROUP BY ALL)
        SELECT binning_id, sum(n - n_first) AS n_repeated, arg_max(bin, n), max(n), sum(n)
        FROM size GROUP BY binning_id HAVING n_repeated > 0 ORDER BY binning_id"""
    ):
        source, n_others = binnings[binning_id].source, n_rows - n_largest
        if source.is_file_per_bin and n_repeated >= min(n_others, max(3, n_others / 3)):
            cause = (
                f"{counted(n_repeated, 'record')} repeat a contig of another file: the folder "
                f"seems to hold two binnings, or the assembly (the largest file is {largest!r})"
            )
            fix = "Pick the bins with a quoted pattern, such as 'bins/{run}.*.fa'."
            errors.append(source.error(cause, fix))
        elif source.role == "run":
            note(f"{source.origin}: some contigs are in several bins, and count in each")
    return errors

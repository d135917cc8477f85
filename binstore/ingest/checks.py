"""What can be wrong with rows that parse. Each check is one query while all is well."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from binstore.errors import BinstoreError, InputError, counted, examples
from binstore.ingest.mismatch import advice, likely_mend
from binstore.ingest.parts import Part
from binstore.ingest.spool import Spool
from binstore.log import note
from binstore.store import Session
from binstore.store.session import as_records

Errors = list[BinstoreError]
_IS_HOMONYM = "(binning_id, written) IN (SELECT (binning_id, written) FROM homonym)"
_N_DIAGNOSED = 20
"""Beyond this many files, a mismatch is reported without a search for its cause."""


def rows(session: Session, spool: Spool) -> Errors:
    """Refuse rows of the wrong shape, and names that differ only after a space."""
    errors: Errors = []
    n_faulty = dict(
        session.rows("SELECT binning_id, sum(n_faulty) FROM label WHERE n_faulty > 0 GROUP BY ALL")
    )
    if n_faulty:
        for binning_id, (path, line, row) in spool.locate("fault IS NOT NULL").items():
            if n := n_faulty.get(binning_id):
                cause = row["fault"] + (f" ({n:,} rows are at fault)" if n > 1 else "")
                fix = "Correct the row. Every row needs the fields and the separator of the first."
                errors.append(InputError(path, line, cause, fix))
    if spool.has_spaces and session.value(
        """CREATE OR REPLACE TEMP TABLE homonym AS
        SELECT binning_id, max(written) AS written
        FROM binned WHERE contains(binned.written, ' ')
        GROUP BY binning_id, contig HAVING min(binned.written) != max(binned.written)"""
    ):
        for path, line, row in spool.locate(_IS_HOMONYM).values():
            cause = (
                f"{row['written']!r} and another name are both {row['contig']!r} up to the space"
            )
            fix = "A name ends at its first space. Make the names distinct there, in all files."
            errors.append(InputError(path, line, cause, fix))
    return errors


def renamed(session: Session, spool: Spool) -> Errors:
    """Refuse a renaming that makes one contig of two in different bins, as of two samples."""
    if not session.value(
        """CREATE OR REPLACE TEMP TABLE homonym AS
        SELECT binning_id, max(written) AS written FROM binned
        GROUP BY binning_id, contig
        HAVING min(binned.written) != max(binned.written) AND min(bin_id) != max(bin_id)"""
    ):
        return []
    fix = "Narrow --rename. If the file holds several samples, take one sample's prefix at a time."
    errors: Errors = []
    for path, line, row in spool.locate(_IS_HOMONYM).values():
        cause = f"--rename makes {row['contig']!r} of both {row['written']!r} and another contig"
        errors.append(InputError(path, line, cause, fix))
    return errors


def names(session: Session, spool: Spool, parts: Mapping[int, Part], kind: str) -> Errors:
    """Refuse a binning that shares no contig with its sample, and tell of a partial match."""
    if spool.role == "contigs":
        return []
    mismatches = session.script(
        __package__, "mismatches.sql", is_run=spool.role == "run"
    ).fetchall()
    refused: dict[int, tuple[str, str]] = {}
    for binning_id, n_rows, n_unknown, strangers, known in mismatches:
        part = parts[binning_id]
        if n_unknown < n_rows and kind == "plasmid":
            continue
        mend = likely_mend(strangers, set(known)) if 2 * n_unknown > n_rows else None
        # Bins of chromosomal contigs alone are wrong, but they are a result.
        if n_unknown < n_rows or (kind == "plasmid" and not mend):
            note(
                f"{part.source.path}: {n_unknown:,} of {counted(n_rows, 'contig')} are not in the "
                f"truth, such as {examples(strangers, 2)} beside its {examples(known, 2)}; they "
                f"count as {'chromosomal' if kind == 'plasmid' else 'unlabelled'}. {mend or ''}"
            )
        else:
            cause = (
                f"none of its {counted(n_rows, 'contig')} is in sample {part.sample!r}: "
                f"it has {examples(strangers)} and the sample {examples(known)}"
            )
            if spool.role == "truth":
                cause += ", from its --contigs or stored runs"
            others = "(FROM known UNION ALL BY NAME FROM stranger)"
            refused[binning_id] = (
                cause,
                _advice(session, part.sample_id, strangers, len(refused), others),
            )
    if not refused:
        return []
    # Later checks would only say the same again.
    session.run("DELETE FROM stranger WHERE binning_id IN (SELECT unnest($ids))", ids=[*refused])
    places = spool.locate("true")
    return [InputError(*places[n][:2], cause, fix) for n, (cause, fix) in refused.items()]


def _advice(
    session: Session, sample_id: int, strangers: Sequence[str], n_earlier: int, among: str
) -> str:
    if n_earlier >= _N_DIAGNOSED:
        return "See the files above."
    known = session.column(f"SELECT contig FROM {among} WHERE sample_id = $id", id=sample_id)
    return advice(strangers, set(known) - set(strangers))


def lengths(session: Session, spool: Spool) -> Errors:
    """Refuse lengths that disagree with those of other rows or files."""
    conflicts = session.records(
        """CREATE OR REPLACE TEMP TABLE conflict AS
        SELECT binning_id, contig, news.length, known.length AS other, source_path
        FROM news JOIN known USING (contig_id) LEFT JOIN vouched USING (contig_id)
        WHERE news.length != known.length;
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


def bins(session: Session, parts: Mapping[int, Part], kind: str) -> Errors:
    """Refuse an empty truth, and a folder in which the assembly passes for a bin."""
    if kind == "plasmid":
        return []
    errors: Errors = []
    has_bins = set(session.column("SELECT binning_id FROM tally"))
    for binning_id, part in parts.items():
        if part.source.role != "run" and binning_id not in has_bins:
            cause = f"the {part.source.role} of sample {part.sample!r} lists no contig in a bin"
            errors.append(part.error(cause, "Check that this is the file you meant."))
    for binning_id, n_repeated, largest, n_largest, n_rows in session.rows(
        """WITH size AS (
            SELECT binning_id, bin, count(*) AS n, count_if(is_first) AS n_first
            FROM folded JOIN label USING (binning_id, bin_id) GROUP BY ALL)
        SELECT binning_id, sum(n - n_first) AS n_repeated, arg_max(bin, n), max(n), sum(n)
        FROM size GROUP BY binning_id HAVING n_repeated > 0 ORDER BY binning_id"""
    ):
        part, n_others = parts[binning_id], n_rows - n_largest
        if part.source.is_file_per_bin and n_repeated >= min(n_others, max(3, n_others / 3)):
            cause = (
                f"{counted(n_repeated, 'record')} repeat a contig of another file: the folder "
                f"seems to hold two binnings, or the assembly (the largest file is {largest!r})"
            )
            fix = "Pick the bins with a quoted pattern, such as 'bins/{run}.*.fa'."
            errors.append(part.error(cause, fix))
        elif part.source.role == "run":
            note(f"{part.source.path}: some contigs are in several bins, and count in each")
    return errors


def whole_samples(
    session: Session,
    samples: Collection[int],
    spools: Iterable[Spool] = (),
    skip: Errors | None = None,
) -> Errors:
    """Refuse contigs that are not in their sample's assembly, or that lack a needed length."""
    found = [*as_records(session.script(__package__, "gaps.sql", samples=sorted(samples)))]
    if not found:
        return []
    in_gap = "(binning_id, contig) IN (SELECT (binning_id, contig) FROM gap)"
    places = {n: place for spool in spools for n, place in spool.locate(in_gap).items()}
    reported = {error.path for error in skip or [] if isinstance(error, InputError)}
    errors: Errors = []
    for gap in found:
        place = places.get(gap["binning_id"])
        path, line = place[:2] if place else (gap["source_path"] or f"run {gap['run']!r}", None)
        if gap["is_unlisted"]:
            cause = (
                f"the contigs of sample {gap['sample']!r} lack {gap['n']:,} of its contigs: "
                f"it has {examples(gap['names'])} and the sample {examples(gap['listed'])}"
            )
            fix = _advice(session, gap["sample_id"], gap["names"], len(errors), among="listed")
            fix += " A depth table may lack short contigs: add the FASTA file to --contigs."
            if not place and gap["role"] == "run":
                fix = "This run is stored already. If the assembly is new, remove the run first."
        else:
            lacking = counted(gap["n"], "contig")
            cause = f"no file gives the length of {lacking}: {examples(gap['names'])}"
            fix = "Add --contigs with the assembly, or a column of lengths with all their digits."
        if path not in reported:
            errors.append(InputError(path, line, cause, fix))
    return errors

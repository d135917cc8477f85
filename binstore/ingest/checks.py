"""What can be wrong with rows that parse. Each check is one query while all is well."""

from collections.abc import Mapping, Sequence

from binstore.errors import BinstoreError, InputError, counted, examples
from binstore.formats.catalog import TABLE
from binstore.ingest.mismatch import advice, likely_mend
from binstore.ingest.parts import Part
from binstore.ingest.spool import Spool
from binstore.log import note
from binstore.store import Session

Errors = list[BinstoreError]
_MANY = 10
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
    if session.value("SELECT sum(n_described) FROM label") and session.value(
        """CREATE OR REPLACE TEMP TABLE homonym AS
        SELECT binning_id, contig, min(written) AS one, max(written) AS written
        FROM binned WHERE contains(binned.written, ' ')
        GROUP BY binning_id, contig HAVING min(binned.written) != max(binned.written)"""
    ):
        found = spool.locate("(binning_id, written) IN (SELECT (binning_id, written) FROM homonym)")
        for path, line, row in found.values():
            cause = (
                f"{row['written']!r} and another name are both {row['contig']!r} up to the space"
            )
            fix = "A name ends at its first space. Make the names distinct there, in all files."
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
        if n_unknown < n_rows:
            if kind != "plasmid":
                note(
                    f"{part.source.path}: {n_unknown:,} of {counted(n_rows, 'contig')} are not in "
                    f"the truth, such as {examples(strangers, 2)}; they count as unlabelled"
                )
        # Bins of chromosomal contigs alone are wrong, but they are a result.
        elif kind != "plasmid" or likely_mend(strangers, set(known)):
            cause = (
                f"none of its {counted(n_rows, 'contig')} is in sample {part.sample!r}: "
                f"it has {examples(strangers)} and the sample {examples(known)}"
            )
            others = "(FROM known UNION ALL BY NAME FROM stranger)"
            refused[binning_id] = cause, _advice(session, part, strangers, len(refused), others)
    if not refused:
        return []
    # Later checks would only say the same again.
    session.run("DELETE FROM stranger WHERE binning_id IN (SELECT unnest($ids))", ids=[*refused])
    places = spool.locate("true")
    return [InputError(*places[n][:2], cause, fix) for n, (cause, fix) in refused.items()]


def _advice(
    session: Session, part: Part, strangers: Sequence[str], n_earlier: int, among: str
) -> str:
    if n_earlier >= _N_DIAGNOSED:
        return "See the files above."
    known = session.column(f"SELECT contig FROM {among} WHERE sample_id = $id", id=part.sample_id)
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


def zeros(session: Session, parts: Mapping[int, Part], kind: str) -> Errors:
    """Mind the label 0 in a bare table: MetaBAT's unbinned contigs, and other tools' first bin."""
    errors: Errors = []
    for binning_id, n_zeros, is_bin, n_largest in session.rows(
        """SELECT binning_id, sum(n_sound) FILTER (bin = '0'), bool_or(bin = '0' AND is_bin),
            max(n_sound) FILTER (bin != '0')
        FROM label GROUP BY binning_id
        HAVING bool_or(bin = '0') AND bool_and(try_cast(bin AS UINTEGER) IS NOT NULL)
        ORDER BY ALL"""
    ):
        part = parts[binning_id]
        if not (part.layout.guessed and part.source.role == "run" and kind == "genome"):
            continue
        if not is_bin and "0" in part.layout.format.unbinned:
            note(f"{part.source.path}: {counted(n_zeros, 'contig')} labelled 0 count as unbinned")
        elif is_bin and part.layout.format is TABLE and n_zeros > max(_MANY, n_largest or 0):
            cause = f"the label 0 has the most contigs, {n_zeros:,}, and may or may not be a bin"
            fix = "If 0 means unbinned add --format metabat2, and if not, --format contig-bin."
            errors.append(part.error(cause, fix))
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
    for binning_id, n_repeated, largest, holds_all in session.rows(
        """WITH size AS (
            SELECT binning_id, bin, count(*) AS n, count_if(is_first) AS n_first
            FROM folded JOIN label USING (binning_id, bin_id) GROUP BY ALL)
        SELECT binning_id, sum(n - n_first) AS n_repeated, arg_max(bin, n), max(n) = sum(n_first)
        FROM size GROUP BY binning_id HAVING n_repeated > 0 ORDER BY binning_id"""
    ):
        part = parts[binning_id]
        if holds_all and part.source.is_file_per_bin:
            cause = f"{largest!r} holds every contig of the other bins, as the assembly would"
            errors.append(part.error(cause, "Move it away, or give it as --contigs."))
        elif part.source.role == "run":
            note(f"{part.source.path}: a contig is in a further bin {counted(n_repeated, 'time')}")
    return errors


def whole_samples(
    session: Session, spools: Mapping[str, Spool], parts: Sequence[Part], kind: str, skip: Errors
) -> Errors:
    """Refuse contigs that are not in the sample's assembly, or that lack a needed length."""
    found = session.script(
        __package__,
        "gaps.sql",
        samples=sorted({part.sample_id for part in parts}),
        runs_need_lengths=kind == "plasmid",
    ).fetchall()
    if not found:
        return []
    in_gap = "(binning_id, contig) IN (SELECT (binning_id, contig) FROM gap)"
    places = {n: place for spool in spools.values() for n, place in spool.locate(in_gap).items()}
    reported = {error.path for error in skip if isinstance(error, InputError)}
    by_sample = {part.sample_id: part for part in parts}
    errors: Errors = []
    for binning_id, sample_id, source_path, is_unlisted, n, contigs, listed in found:
        path, line = places[binning_id][:2] if binning_id in places else (source_path, None)
        part = by_sample[sample_id]
        if is_unlisted:
            cause = (
                f"the contigs of sample {part.sample!r} lack {n:,} of its contigs: "
                f"it has {examples(contigs)} and the sample {examples(listed)}"
            )
            fix = _advice(session, part, contigs, len(errors), among="listed")
        else:
            cause = f"no file gives the length of {counted(n, 'contig')}: {examples(contigs)}"
            fix = "Add --contigs with the assembly (FASTA, GFA or .fai), or a length column."
        if path not in reported:
            errors.append(InputError(path, line, cause, fix))
    return errors

"""Checking samples as they are stored, so that it does not matter which file came first."""

from collections.abc import Callable, Collection, Iterator, KeysView, Mapping
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError, counted, examples
from binstore.ingest.check.mismatch import advice, likely_renaming
from binstore.ingest.read.pending import PendingBinning
from binstore.ingest.sources import Place
from binstore.log import note
from binstore.metrics.kinds import KINDS
from binstore.store import Session

_N_DIAGNOSED, _N_CONTIGS_DIAGNOSED = 20, 500_000
"""Beyond so many files or contigs, a mismatch is reported without a search for its cause."""
_KnownNames = Callable[[int, int, int | None], KeysView[str]]


class Misfit(NamedTuple):
    """A binning with contigs that are unknown to its sample, or that have no length."""

    binning_id: int
    fault: str
    n: int
    names: list[str]
    n_contigs: int
    sample_id: int
    place: Place
    kind: str
    role: str
    authority: str | None
    origin: str

    @property
    def held_against(self) -> tuple[int, int]:
        """The sample, and a binning of it that does not count. Many runs have the same answer."""
        return self.sample_id, 0 if self.authority and self.role == "run" else self.binning_id


def check_samples(
    session: Session, arrived: Mapping[int, PendingBinning | None]
) -> list[InputError]:
    """Check the samples of binnings that were just stored, from files or from another database."""
    if not arrived:
        return []
    refusals: dict[int, tuple[Misfit, str, str]] = {}
    has_plasmid_misfits, n_contigs = False, 0
    known_names = lru_cache(1)(partial(_known_names, session))
    for misfit in _misfits(session, arrived):
        has_plasmid_misfits |= KINDS[misfit.kind].judges_unlabelled
        if misfit.binning_id not in refusals:
            new = arrived.get(misfit.binning_id)
            diagnose = len(refusals) < _N_DIAGNOSED and n_contigs < _N_CONTIGS_DIAGNOSED
            if verdict := _judge(known_names, misfit, new, diagnose):
                refusals[misfit.binning_id] = misfit, *verdict
                n_contigs += misfit.n_contigs
    if has_plasmid_misfits:
        _note_near_misses(session)
    spools = {new.spool for n in refusals if (new := arrived.get(n))}
    at_fault = """(binning_id, contig) IN (SELECT (binning_id, contig) FROM misfit)
        OR binning_id NOT IN (SELECT binning_id FROM misfit)"""
    rows = {n: row for spool in spools for n, row in spool.locate(at_fault).items()}
    return [
        InputError(*(rows[n][:2] if n in rows else (Path(misfit.origin), None)), cause, fix)
        for n, (misfit, cause, fix) in refusals.items()
    ]


def with_unknown_contigs(session: Session, samples: Collection[int]) -> list[int]:
    """List the samples with more contigs than their assembly, or else their truth, has.

    Counting is far cheaper than finding those contigs, and usually there are none.
    """
    return session.column(
        """WITH reference AS (
            SELECT sample_id, role, count_if(is_first) AS n
            FROM _store.membership JOIN _store.binning USING (binning_id)
            WHERE role != 'run' AND sample_id IN (FROM unnest($samples::INTEGER[]))
            GROUP BY sample_id, binning_id, role
        )
        SELECT sample_id
        FROM (
            SELECT sample_id, count(*) AS n FROM _store.contig
            WHERE sample_id IN (FROM unnest($samples::INTEGER[])) GROUP BY ALL
        )
        ANTI JOIN (
            SELECT sample_id, arg_max(n, (role = 'contigs', n)) AS n FROM reference GROUP BY ALL
        ) USING (sample_id, n)""",
        samples=sorted(samples),
    )


def _misfits(session: Session, arrived: Mapping[int, PendingBinning | None]) -> Iterator[Misfit]:
    kinds = [kind.name for kind in KINDS.values() if kind.judges_unlabelled]
    samples = session.script(
        __package__, "checked.sql", arrived=[*arrived], judging_unlabelled=kinds
    )
    suspect = with_unknown_contigs(session, [sample_id for (sample_id,) in samples.fetchall()])
    found = session.script(__package__, "misfits.sql", suspect=suspect).fetchall()
    if session.value("SELECT bool_or(authority IS NULL) FROM checked"):
        found += session.script(__package__, "isolated_runs.sql").fetchall()
    if not found:
        return
    rows = session.rows(
        """SELECT binning_id, count_if(is_first), sample_id, sample, assembly, kind, role,
            authority, coalesce(source_path, '<' || run || '>')
        FROM checked JOIN _store.membership USING (binning_id)
        WHERE binning_id IN (FROM unnest($ids)) GROUP BY ALL""",
        ids=[binning_id for binning_id, *_ in found],
    )
    about = {row[0]: row[1:] for row in rows}
    for binning_id, fault, n, names in found:
        n_contigs, sample_id, sample, assembly, kind, role, authority, path = about[binning_id]
        origin = str(new.source.origin) if (new := arrived.get(binning_id)) else path
        place = Place(sample, assembly)
        yield Misfit(
            binning_id, fault, n, names, n_contigs, sample_id, place, kind, role, authority, origin
        )


def _judge(
    known_names: _KnownNames, misfit: Misfit, new: PendingBinning | None, diagnose: bool
) -> tuple[str, str] | None:
    """Return the cause and the fix if the binning is refused. A partial match is worth a note."""
    n, names, n_contigs = misfit.n, misfit.names, counted(misfit.n_contigs, "contig")
    if misfit.fault == "no length":
        cause = f"no file gives the length of {counted(n, 'contig')}: {examples(names)}"
        fix = "Add --contigs with the assembly, or a column of lengths with all their digits."
        return cause, fix
    is_plasmid, is_partial = KINDS[misfit.kind].judges_unlabelled, n < misfit.n_contigs
    if misfit.authority != "contigs" and is_partial:
        if not is_plasmid:
            _note_unlabelled(known_names, misfit)
        return None
    known = known_names(*misfit.held_against, None if diagnose else 200)
    if misfit.authority != "contigs" and is_plasmid and not likely_renaming(names, known):
        if misfit.authority and known:  # Bins of chromosomal contigs are wrong, but a result.
            note(f"{misfit.origin}: its {n_contigs} are not in the truth, and count as chromosomal")
        return None
    both = f"it has {examples(names)} and the sample {examples([*islice(known, 4)])}"
    # A run that binstore has computed itself comes from a command without --rename.
    can_rename = misfit.role == "run" and not (new and new.source.query)
    fix = advice(names, known, can_rename=can_rename) if diagnose else "See above."
    if new is None and misfit.role == "run":
        fix += " This run is stored already: give it again in the same command, or remove it."
    if misfit.authority == "contigs":
        fix += " A depth table may lack short contigs: add the FASTA file to --contigs."
        return f"the contigs of {misfit.place} lack {n:,} of its contigs: {both}", fix
    return f"none of its {n_contigs} is in {misfit.place}: {both}", fix


def _known_names(session: Session, sample_id: int, own_id: int, limit: int | None) -> KeysView[str]:
    """Return, in order, the names that the sample's authority gives, or else its other runs."""
    names = session.column(
        """SELECT contig FROM _store.contig
        SEMI JOIN (
            FROM _store.membership JOIN checked USING (binning_id)
            WHERE role = coalesce(authority, 'run') AND sample_id = $sample AND binning_id != $own
        ) USING (contig_id)
        WHERE sample_id = $sample ORDER BY contig LIMIT $limit""",
        sample=sample_id,
        own=own_id,
        limit=limit,
    )
    return dict.fromkeys(names).keys()


def _note_unlabelled(known_names: _KnownNames, misfit: Misfit) -> None:
    renaming = None
    if 2 * misfit.n > misfit.n_contigs:
        renaming = likely_renaming(misfit.names, known_names(*misfit.held_against, 200))
    note(
        f"{misfit.origin}: {misfit.n:,} of {counted(misfit.n_contigs, 'contig')} are not in the "
        f"truth, such as {examples(misfit.names, 2)}; they count as unlabelled. {renaming or ''}"
    )


def _note_near_misses(session: Session) -> None:
    """Tell of contigs that count as chromosomal only because a tool lengthened their names."""
    for origin, n, name, true_name in session.rows(
        """SELECT coalesce(source_path, run), count(DISTINCT misfit.contig), min(misfit.contig),
            arg_min(known.contig, misfit.contig)
        FROM misfit JOIN checked USING (binning_id) JOIN _store.contig AS own USING (contig_id)
        JOIN _store.membership AS truth ON truth.binning_id = truth_id
        JOIN _store.contig AS known
            ON known.contig_id = truth.contig_id AND known.length = own.length
        WHERE fault = 'unknown' AND starts_with(own.contig, known.contig || '_')
        GROUP BY ALL ORDER BY ALL"""
    ):
        note(
            f"{origin}: {name!r} counts as chromosomal, but has the length of the truth's "
            f"{true_name!r} ({counted(n, 'such contig')}). If it is that one, use --rename."
        )


def note_samples_without_truth(session: Session, arrived: Collection[int]) -> None:
    """Tell of runs that will have no score, perhaps because their sample is mistyped."""
    rows = session.rows(
        """WITH binning AS (
            SELECT *, binning_id IN (FROM unnest($arrived::INTEGER[])) AS is_new
            FROM _store.named_binning
        )
        SELECT DISTINCT sample, assembly
        FROM binning JOIN (
            SELECT dataset, bool_or(is_new) AS has_new_truth
            FROM binning WHERE role = 'truth' GROUP BY dataset
        ) USING (dataset)
        WHERE role = 'run' AND truth_id IS NULL AND has_memberships AND (is_new OR has_new_truth)
        ORDER BY ALL""",
        arrived=[*arrived],
    )
    if rows:
        more = f" (and {len(rows) - 1:,} more)" if len(rows) > 1 else ""
        note(
            f"{Place(*rows[0])}{more} has no truth to score by, unlike others of the dataset. "
            "If its runs belong elsewhere, give them again with --sample, --assembly or --split."
        )


def note_unused_contigs(session: Session, dataset: str) -> None:
    """Tell of contigs that no run goes with, while some runs go with none."""
    if rows := session.rows(
        """SELECT sample, assembly FROM _store.binning JOIN _store.sample USING (sample_id)
        WHERE dataset = $dataset GROUP BY sample, assembly
        QUALIFY bool_and(role = 'contigs') AND bool_or(bool_and(role = 'run')) OVER ()
        ORDER BY ALL LIMIT 1""",
        dataset=dataset,
    ):
        note(
            f"{Place(*rows[0])} has contigs and no run, while other runs have no contigs. If they "
            "belong together, give the contigs again with their sample and assembly."
        )

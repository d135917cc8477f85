"""Adding a scoring: a named set of settings, applied to what is stored."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from binstore.errors import BinstoreError, counted, examples, require_known
from binstore.formats.text import small_file
from binstore.log import note
from binstore.ranking.refresh import refresh
from binstore.scoring.estimates import read_limits, require_reports
from binstore.scoring.truths import known_genomes, lift_truths
from binstore.store import Record, Session, Store
from binstore.store.removal import forget_scores
from binstore.store.side_files import remember
from binstore.taxonomy.lineage import RANKS
from binstore.taxonomy.stored import require_lineages

Genomes = str | PathLike[str] | Iterable[str]


def score(
    store: Store,
    name: str,
    *,
    dataset: str | None = None,
    min_length: int = 0,
    alpha: float = 0.5,
    drop_smallest: float = 0,
    min_bin_size: int = 0,
    min_bin_contigs: int = 0,
    exclude_genomes: Genomes | None = None,
    only_genomes: Genomes | None = None,
    truth_rank: str | None = None,
    taxonomy: str | PathLike[str] | None = None,
    high_quality: str | None = None,
    medium_quality: str | None = None,
    estimates_from: str | None = None,
    require_gunc: bool = False,
) -> int:
    """Add or redefine a scoring, for present and later runs. Return how many runs it covers.

    Genomes are given as a list of names, or as a file with one name at the start of each line.
    Bins under ``min_bin_size`` bp or ``min_bin_contigs`` contigs count as unbinned against a truth.
    The last four settings say what counts as a good MAG by its estimates: the limits of each tier
    as in ``">=90,<5"``, the program whose estimates count, and whether it must pass GUNC.
    """
    if name == "default" or not name.strip():
        raise BinstoreError(f"a new scoring cannot be named {name!r}", "Choose another --name.")
    limits = {
        "min_length": (min_length, 1e15),
        "alpha": (alpha, 1),
        "drop_smallest": (drop_smallest, 100),
        "min_bin_size": (min_bin_size, 1e15),
        "min_bin_contigs": (min_bin_contigs, 1e15),
    }
    for setting, (value, most) in limits.items():
        if not 0 <= value <= most:
            raise BinstoreError(f"{setting} is {value}", f"Give a value from 0 to {most:g}.")
    if taxonomy and not truth_rank:
        raise BinstoreError("--taxonomy is for --truth-rank", "To change it, give it to ingest.")
    settings: Record = {"scoring": name, "dataset": dataset, "truth_rank": truth_rank}
    settings |= {setting: value for setting, (value, _) in limits.items()}
    for tier, text in [("high", high_quality), ("medium", medium_quality)]:
        if text is not None:
            settings[f"{tier}_quality_limits"] = read_limits(text, f"--{tier}-quality")
    settings |= {"estimates_from": estimates_from, "require_gunc": require_gunc}
    with store.write() as session:
        session.require(dataset=dataset)
        if high_quality or medium_quality or estimates_from or require_gunc:
            require_reports(session, dataset, estimates_from, require_gunc=require_gunc)
        if exclude_genomes or only_genomes is not None:
            _require_kinds(session, dataset, "choosing genomes", ["genome"])
        if min_bin_size or min_bin_contigs:
            _require_kinds(session, dataset, "a minimum for bins", ["genome"])
        if drop_smallest:
            _require_kinds(session, dataset, "dropping small bins", ["genome", "taxon"])
        covered = _with_rank(session, dataset, truth_rank, taxonomy) if truth_rank else [dataset]
        known = known_genomes(session, dataset, truth_rank)
        settings["excluded_genomes"] = _genomes(known, exclude_genomes or ())
        settings["selected_genomes"] = (
            None if only_genomes is None else _genomes(known, only_genomes, needed=True)
        )
        _define(session, settings, covered)
        remember(session, dataset, [exclude_genomes, only_genomes, taxonomy])
        refresh(session)
        return int(
            session.value(
                """SELECT count(DISTINCT binning_id)
                FROM (
                    SELECT scoring, binning_id FROM _store.score
                    UNION ALL SELECT scoring, binning_id FROM _store.mag_score
                )
                JOIN _store.named_binning USING (binning_id)
                WHERE scoring = $scoring AND coalesce(dataset = $dataset, true)""",
                **settings,
            )
        )


def _require_kinds(session: Session, dataset: str | None, setting: str, kinds: list[str]) -> None:
    present = "SELECT kind FROM _store.dataset WHERE coalesce(dataset = $dataset, true)"
    if not set(kinds).intersection(session.column(present, dataset=dataset)):
        cause = f"{setting} is for {' and '.join(kinds)} datasets, so it would change nothing here"
        raise BinstoreError(cause, "Leave it out.")


def _with_rank(
    session: Session, dataset: str | None, rank: str, taxonomy: str | PathLike[str] | None
) -> list[str | None]:
    """List the genome datasets whose truths have taxa at a rank. Others cannot be scored so."""
    require_known("rank", rank, RANKS)
    covered = []
    for name in session.column(
        """SELECT dataset FROM _store.dataset
        WHERE kind = 'genome' AND coalesce(dataset = $dataset, true) ORDER BY dataset""",
        dataset=dataset,
    ):
        require_lineages(session, name, Path(taxonomy) if taxonomy else None)
        if lift_truths(session, name, rank):
            n_lifted, n_left = session.rows(
                "SELECT count(*) FILTER (is_taxon), count(*) FILTER (NOT is_taxon) "
                "FROM lifted_genome"
            )[0]
            covered += [name] if n_lifted else []
            if n_lifted and n_left:
                note(f"{name}: {counted(n_left, 'genome')} without a known {rank} stay apart")
    if not covered:
        fix = "Give taxon ids or lineages in the truth or --genome-info; see the view `lineages`."
        raise BinstoreError(f"no truth of a genome dataset has a taxon of rank {rank!r}", fix)
    return covered


def _define(session: Session, settings: Record, datasets: list[str | None]) -> None:
    """Store the settings, and forget the scores of the datasets for which they are new."""
    session.run(
        """CREATE TEMP TABLE earlier AS FROM scorings WHERE scoring = $scoring;
        DELETE FROM _store.scoring
        WHERE scoring = $scoring AND ($dataset IS NULL OR dataset = $dataset)""",
        **settings,
    )
    session.insert("_store.scoring", [settings | {"dataset": name} for name in datasets])
    changed = session.column(
        """SELECT binning_id FROM _store.named_binning
        WHERE dataset IN (SELECT dataset FROM (FROM earlier EXCEPT FROM scorings))"""
    )
    forget_scores(session, changed, settings["scoring"])


def _genomes(known: set[str], given: Genomes, needed: bool = False) -> list[str]:
    names = sorted(
        set(_read_names(Path(given), known) if isinstance(given, str | PathLike) else given)
    )
    unknown = [name for name in names if name not in known]
    if len(unknown) == len(names) and (names or needed):
        cause = f"no truth has any of the genomes [{examples(names)}]"
        raise BinstoreError(cause, f"The genomes have names such as {examples(sorted(known))}.")
    if unknown:
        note(f"{len(unknown):,} of the listed genomes are in no truth: {examples(unknown)}")
    return names


def _read_names(path: Path, known: set[str]) -> Iterable[str]:
    """Take each line whole if that is a genome, and else its first field."""
    for line in small_file(path):
        readings = [line.partition(end)[0].strip(' "') for end in ("\n", "\t", ",", ";", " ")]
        if readings[0].strip("\t,;") and not line.startswith("#"):
            yield next((name for name in readings if name in known), readings[1])

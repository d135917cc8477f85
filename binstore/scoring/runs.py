"""Keeping the stored scores current."""

from itertools import groupby
from operator import itemgetter

from binstore.log import progress
from binstore.metrics.kinds import KINDS
from binstore.scoring.truths import stage_truths
from binstore.store import Record, Session
lazy from binstore.scoring.genome import score_genomes
lazy from binstore.scoring.taxon import score_taxa

_SLICE_BITS = 20
"""DuckDB joins by plain indexing, five times faster, if unique keys span at most so many bits."""


def score_waiting_runs(session: Session) -> None:
    """Score every run that has no score yet, under each scoring of its dataset."""
    waiting = session.records(
        """SELECT dataset, scoring, truth_id IS NOT NULL AS has_truth,
            coalesce(truth_id IN (SELECT binning_id FROM _store.reference_sequence), false)
                AS has_positions,
            binning_id AS run_id, truth_id, sample_id
        FROM _store.named_binning
        JOIN scorings USING (dataset)
        ANTI JOIN _store.score USING (scoring, binning_id)
        WHERE role = 'run' AND NOT failed AND has_memberships
        ORDER BY ALL"""
    )
    alike = groupby(waiting, itemgetter("dataset", "scoring", "has_truth", "has_positions"))
    for (dataset, scoring, *_), runs in alike:
        progress(f"scoring {dataset} ({scoring})")
        _score(session, scoring_settings(session, dataset, scoring), [*runs])


def scoring_settings(session: Session, dataset: str, scoring: str) -> Record:
    """Return a row of the view ``scorings``, with the dataset's kind."""
    return session.records(
        """FROM scorings JOIN _store.dataset USING (dataset)
        WHERE dataset = $dataset AND scoring = $scoring""",
        dataset=dataset,
        scoring=scoring,
    )[0]


def count_cells(session: Session, settings: Record, runs: list[Record]) -> None:
    """Create the table ``scored_run`` of runs' ids, then those of labelled_contigs.sql and cell."""
    keys = [{name: run.get(name) for name in ("run_id", "truth_id", "sample_id")} for run in runs]
    session.stage("scored_run", "run_id INTEGER, truth_id INTEGER, sample_id INTEGER", keys)
    stage_truths(session, settings)
    with session.joining_as_written():
        found = session.script(
            __package__, "labelled_contigs.sql", **settings, slice_bits=_SLICE_BITS
        )
        joins = [
            f"""FROM run_member JOIN (
                FROM labelled_contig WHERE NOT is_shared
                AND contig_id BETWEEN {n << _SLICE_BITS} AND {((n + 1) << _SLICE_BITS) - 1}
            ) USING (contig_id)"""
            for (n,) in found.fetchall() or [(0,)]
        ]
        session.run(
            f"""CREATE OR REPLACE TEMP VIEW run_member AS
            FROM _store.membership WHERE binning_id IN (SELECT run_id FROM scored_run);
            CREATE OR REPLACE TEMP VIEW unshared_member AS {" UNION ALL ".join(joins)}"""
        )
        session.script(__package__, "contingency.sql")


def _score(session: Session, settings: Record, runs: list[Record]) -> None:
    """Score runs of one dataset, which all have a truth or all lack one."""
    count_cells(session, settings, runs)
    if KINDS[settings["kind"]].bins_are_taxa:
        score_taxa(session, settings)
    else:
        has = {name: runs[0][name] for name in ("has_truth", "has_positions")}
        score_genomes(session, settings, **has)

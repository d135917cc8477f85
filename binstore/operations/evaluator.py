"""Scoring labels in memory, again and again, with the formulas of the stored scores."""

from collections import defaultdict
from typing import Any

import numpy as np

from binstore.errors import BinstoreError, examples
from binstore.ingest.discover.frames import Labels
from binstore.metrics import formulas
from binstore.metrics.arrays import NONE, Array, Columns, distinct_pairs, running_sums, take
from binstore.metrics.dissimilarity import dissimilarity_score
from binstore.metrics.kinds import KINDS
from binstore.metrics.matching import DEFAULT_BUDGET
from binstore.metrics.positions import with_positions
from binstore.operations.evaluator_labels import LabelReader
from binstore.scoring.genome import match_under
from binstore.scoring.pairs import SCORE_COLUMNS
from binstore.scoring.positions import read_positions
from binstore.scoring.runs import count_cells, scoring_settings
from binstore.store import Record, Session, Store

Scores = dict[str, float | None]


def evaluator(
    store: Store,
    dataset: str,
    *,
    sample: str | None = None,
    assembly: str | None = None,
    scoring: str = "default",
) -> Evaluator:
    """Return a function that scores labels against a sample's truth, for a training loop.

    The function takes a frame, Series or dict, as ``ingest`` does, and returns the metrics by
    name. It stores nothing, and keeps no hold on the database.

    Args:
        dataset: A genome or plasmid dataset with a truth.
        sample: Needed if the dataset has several.
        assembly: Needed if the sample has several.
        scoring: The settings to score under.
    """
    with store.read() as session:
        session.require(dataset=dataset, sample=sample, scoring=scoring)
        settings = scoring_settings(session, dataset, scoring)
        if KINDS[settings["kind"]].bins_are_taxa:
            raise BinstoreError("taxa cannot be scored in memory", "Give the labels to ingest.")
        return Evaluator(session, settings, _one_truth(session, dataset, sample, assembly))


def _one_truth(session: Session, dataset: str, sample: str | None, assembly: str | None) -> Record:
    truths = session.records(
        """SELECT sample, assembly, sample_id, binning_id AS truth_id,
            binning_id IN (SELECT binning_id FROM _store.reference_sequence) AS has_positions
        FROM _store.named_binning
        WHERE dataset = $dataset AND role = 'truth' AND coalesce(sample = $sample, true)
            AND ($assembly IS NULL OR assembly = $assembly) ORDER BY ALL""",
        dataset=dataset,
        sample=sample,
        assembly=assembly,
    )
    if not truths:
        raise BinstoreError(f"{dataset!r} has no such truth", "The view `samples` lists them.")
    for what in ("sample", "assembly"):
        if len(names := {truth[what] for truth in truths}) > 1:
            fix = f"Choose with {what}= from {examples(sorted(map(str, names)))}."
            raise BinstoreError(f"{dataset!r} has several truths", fix)
    return truths[0]


class Evaluator:
    """Scores labels against one truth, which it holds in memory."""

    def __init__(self, session: Session, settings: Record, truth: Record) -> None:
        self._settings, self._kind = settings, KINDS[settings["kind"]]
        count_cells(session, settings, [truth])
        self._positions = None
        if truth["has_positions"]:
            self._positions = read_positions(session, truth["truth_id"], settings["min_length"])()
        contigs = session.arrays(
            """SELECT contig_id, contig, coalesce(length, 0) AS n_bp, length IS NULL AS n_unmeasured
            FROM _store.contig WHERE sample_id = $sample_id ORDER BY contig_id""",
            **truth,
        )
        lengths = np.where(contigs["n_unmeasured"], np.nan, contigs["n_bp"])
        # An unknown contig has no length, without which there is no plasmid score.
        self._reader = LabelReader(
            contigs.pop("contig"), lengths, allows_unknown=not self._kind.judges_unlabelled
        )
        self._names = self._reader.names
        self._contigs = contigs
        # A row for each genome of each contig. Contigs under the minimum length have none.
        self._labels = session.arrays(
            """SELECT contig_id, genome_id, is_shared, is_first_genome FROM labelled_contig
            ORDER BY contig_id, genome_id"""
        )
        owner = np.searchsorted(contigs["contig_id"], self._labels["contig_id"])
        self._n_labels = np.bincount(owner, minlength=len(self._names))
        self._genomes = session.arrays(
            """SELECT 0 AS run, genome_size.* EXCLUDE (truth_id), excluded
            FROM genome_size JOIN true_genome USING (truth_id, genome_id) ORDER BY genome_id"""
        )
        if self._kind.counts_copies:
            self._plasmids = _true_plasmids(session, settings, truth)
            self._lengths = dict(zip(self._names, contigs["n_bp"].tolist(), strict=True))

    def __call__(self, labels: Labels) -> Scores:
        """Return each metric's value, or None where it is undefined."""
        contig, bin_id = self._reader.read(labels)
        once = distinct_pairs(contig, bin_id)[:2]
        matches = match_under(self._settings, self._counts(*once), self._genomes, 1)
        if self._positions:
            known = np.where(once[0] < len(self._names), once[0], NONE)
            contig_id = take(self._contigs["contig_id"], known, NONE)
            placed = self._positions.measure(contig_id, once[1], matches.bins, matches.genomes)
            matches = with_positions(matches, [placed])
        scores: dict[str, Any] = {
            name: None if values[0] != values[0] else np.asarray(values[0]).item()
            for name, values in formulas.scores(matches, self._kind.metrics).items()
        }
        return scores | (self._dissimilarity(contig, bin_id) if self._kind.counts_copies else {})

    def _counts(self, contig: Array, bin_id: Array) -> Columns:
        """Return what contingency.sql would, but with a row for each contig."""
        place = running_sums(contig, np.ones_like(contig))
        is_repeated = np.bincount(contig)[contig] > 1
        known = np.where(contig < len(self._names), contig, NONE)
        n_rows = take(self._n_labels, known, 1)
        member = np.repeat(np.arange(len(contig)), n_rows)
        first = take(np.cumsum(self._n_labels) - self._n_labels, known, NONE)
        label = first[member] + running_sums(member, np.ones_like(member)) - 1
        is_single = is_repeated[member] | take(self._labels["is_shared"], label, False)
        return {
            "run": np.zeros_like(member),
            "bin_id": bin_id[member],
            "genome_id": take(self._labels["genome_id"], label, NONE),
            "contig_id": np.where(is_single, contig[member], NONE),
            "is_first_bin": place[member] == 1,
            "is_first_genome": take(self._labels["is_first_genome"], label, True),
            "n_seq": np.ones_like(member),
            "n_bp": take(self._contigs["n_bp"], known[member]),
            "n_unmeasured": take(self._contigs["n_unmeasured"], known[member], True),
        }

    def _dissimilarity(self, contig: Array, bin_id: Array) -> Scores:
        is_long = self._n_labels[contig] > 0
        bins = defaultdict(list)
        for row, number in zip(contig[is_long].tolist(), bin_id[is_long].tolist(), strict=True):
            bins[f"{number:09}"].append(self._names[row])
        alpha = self._settings["alpha"]
        found = dissimilarity_score(bins, self._plasmids, self._lengths, alpha, DEFAULT_BUDGET)
        return {name: getattr(found, name) for name in SCORE_COLUMNS}


def _true_plasmids(session: Session, settings: Record, truth: Record) -> dict[str, list[str]]:
    return dict(
        session.rows(
            """SELECT bin, flatten(list(repeat([contig], copies) ORDER BY contig))
            FROM _store.membership JOIN _store.bin USING (binning_id, bin_id)
            JOIN _store.contig USING (contig_id)
            WHERE binning_id = $truth_id AND length >= $min_length GROUP BY bin ORDER BY bin""",
            **settings | truth,
        )
    )

"""Attaching what other files say about runs, bins, genomes and samples."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from binstore.errors import BinstoreError, InputError, examples
from binstore.formats.costs import Cost, read_costs, total
from binstore.formats.delimited import column_name
from binstore.formats.descriptions import read_estimates, read_genome_info, read_sample_info
from binstore.formats.folder import bin_name
from binstore.ingest.patterns import expand, split_label
from binstore.log import note
from binstore.store import Record, Session

Rows = list[tuple[int, dict[str, str]]]


class Annotator:
    """Stores descriptions for one dataset, and gathers the errors of all files."""

    def __init__(self, session: Session, dataset: str, samples: Collection[str]) -> None:
        self.session = session
        self.dataset = dataset
        self.errors: list[BinstoreError] = []
        self._runs: dict[str, dict[str, int]] = defaultdict(dict)
        self._samples = set()
        for sample, role, run, binning_id in session.rows(
            """SELECT sample, role, run, binning_id FROM _store.named_binning
            WHERE dataset = $dataset ORDER BY ALL""",
            dataset=dataset,
        ):
            self._samples.add(sample)
            if role == "run" and (not samples or sample in samples):
                self._runs[run][sample] = binning_id
        self._chosen = samples

    def costs(self, texts: Sequence[str]) -> None:
        found: dict[int, list[Cost]] = defaultdict(list)

        def add(path: Path, run: str | None, sample: str | None) -> None:
            costs = read_costs(path)
            if costs and costs[0].task is None:
                found[self._binning(path, run, sample)] += costs
                return
            tasks = [*self._tasks(costs, run, sample)]
            if not tasks:
                cause = "no finished task of this trace is named after a run and its sample"
                fix = "Label each run like its process, or give one tool's trace as LABEL=PATH."
                raise InputError(path, None, cause, fix)
            for binning_id, cost in tasks:
                found[binning_id].append(cost)

        self._each_file(texts, add)
        self._update(
            "binning",
            ["binning_id"],
            [
                {"binning_id": binning_id} | dict(zip(Cost._fields[:3], total(costs), strict=False))
                for binning_id, costs in found.items()
            ],
        )

    def _tasks(
        self, costs: list[Cost], run: str | None, sample: str | None
    ) -> Iterator[tuple[int, Cost]]:
        """Give each task of a trace to the run and the sample whose names it holds."""
        runs = [name for name in self._runs if run in (None, name)]
        is_one_process = len({str(cost.task).partition(" (")[0] for cost in costs}) == 1
        for cost in costs:
            process, _, tag = str(cost.task).partition(" (")
            named = [
                name for name in runs if column_name(name) in column_name(process.split(":")[-1])
            ]
            if tool := max(runs if run and is_one_process else named, key=len, default=None):
                samples = self._runs[tool]
                tagged = [
                    name
                    for name in samples
                    if re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", tag)
                ]
                only = sample or (next(iter(samples)) if len(self._samples) == 1 else None)
                owner = max(tagged, key=len, default=only)
                if owner in samples and sample in (None, owner):
                    yield samples[owner], cost

    def quality(self, texts: Sequence[str]) -> None:
        reports: list[tuple[Path, int]] = []
        self._each_file(
            texts, lambda path, *names: reports.append((path, self._binning(path, *names)))
        )
        bins: dict[int, dict[str, int]] = defaultdict(dict)
        for binning_id, bin_id, name in self.session.rows(
            """SELECT binning_id, bin_id, bin FROM _store.bin
            WHERE binning_id IN (SELECT unnest($ids::INTEGER[]))""",
            ids=[binning_id for _, binning_id in reports],
        ):
            bins[binning_id][bin_name(name)] = bin_id
        records = {}
        for path, binning_id in reports:
            with self._gathering():
                estimates = read_estimates(path)
                _compare(path, "bin", [estimate.bin for estimate in estimates], bins[binning_id])
                for name, completeness, contamination in estimates:
                    if bin_id := bins[binning_id].get(name):
                        records[binning_id, bin_id] = {
                            "binning_id": binning_id,
                            "bin_id": bin_id,
                            "estimated_completeness": completeness,
                            "estimated_contamination": contamination,
                        }
        self._update("bin", ["binning_id", "bin_id"], [*records.values()])

    def genomes(self, path: Path) -> None:
        known = set(
            self.session.column(
                """SELECT DISTINCT bin FROM _store.bin JOIN _store.named_binning USING (binning_id)
                WHERE role = 'truth' AND dataset = $dataset""",
                dataset=self.dataset,
            )
        )
        with self._gathering():
            rows = _by_name(path, "genome", read_genome_info(path, known), known)
            self.session.run(
                """DELETE FROM _store.genome_info
                WHERE dataset = $dataset AND genome IN (SELECT unnest($names::VARCHAR[]))""",
                dataset=self.dataset,
                names=[*rows],
            )
            self.session.insert(
                "_store.genome_info",
                [
                    {"dataset": self.dataset, "genome": name}
                    | {"genome_group": row.pop("genome_group", None), "attributes": row}
                    for name, row in rows.items()
                ],
            )

    def samples(self, path: Path) -> None:
        with self._gathering():
            rows = _by_name(path, "sample", read_sample_info(path), self._samples)
            self._update(
                "sample",
                ["dataset", "sample"],
                [
                    {"dataset": self.dataset, "sample": name, "metadata": row}
                    for name, row in rows.items()
                ],
            )

    def _each_file(
        self, texts: Sequence[str], add: Callable[[Path, str | None, str | None], None]
    ) -> None:
        """Call ``add`` with each file, and the run and sample that its label or pattern names."""
        for text in texts:
            label, text = split_label(text)
            with self._gathering():
                for path, values in expand(text, self._samples):
                    sample = values.get("sample")
                    if not (self._chosen and sample and sample not in self._chosen):
                        with self._gathering():
                            add(path, values.get("run", label), sample)

    def _binning(self, path: Path, run: str | None, sample: str | None) -> int:
        if run is None:
            stem = path.name.partition(".")[0]
            run = next(iter(self._runs)) if len(self._runs) == 1 else stem
        if run not in self._runs:
            cause = f"this is about the run {run!r}, but the dataset has {examples([*self._runs])}"
            raise InputError(
                path, None, cause, "Give it as LABEL=PATH, or with {run} in a pattern."
            )
        samples = self._runs[run]
        if sample is None and len(samples) == 1:
            return next(iter(samples.values()))
        if sample not in samples:
            cause = (
                f"run {run!r} has the samples {examples([*samples])}, and this is about {sample!r}"
            )
            raise InputError(path, None, cause, "Name one with --sample, or {sample} in a pattern.")
        return samples[sample]

    def _update(self, table: str, keys: Sequence[str], records: Sequence[Record]) -> None:
        if records:
            columns = [name for name in records[0] if name not in keys]
            self.session.run(f"CREATE OR REPLACE TEMP TABLE change AS FROM _store.{table} LIMIT 0")
            self.session.insert("change", records)
            self.session.run(
                f"""UPDATE _store.{table} AS old SET {", ".join(f"{c} = new.{c}" for c in columns)}
                FROM change AS new WHERE {" AND ".join(f"old.{key} = new.{key}" for key in keys)}"""
            )

    @contextmanager
    def _gathering(self) -> Iterator[None]:
        try:
            yield
        except BinstoreError as error:
            self.errors.append(error)


def _by_name(
    path: Path, what: str, rows: Rows, known: Collection[str]
) -> dict[str, dict[str, str]]:
    described: dict[str, dict[str, str]] = {}
    for line, row in rows:
        name = row.pop(what)
        values = {key: value for key, value in row.items() if value}
        if described.setdefault(name, values) != values:
            cause = f"{what} {name!r} is described twice, and not alike"
            raise InputError(path, line, cause, "Keep one of the rows.")
    _compare(path, what, [*described], known)
    return described


def _compare(path: Path, what: str, names: Sequence[str], known: Collection[str]) -> None:
    """Refuse a file that describes nothing known, and tell of names that are unknown."""
    unknown = [name for name in names if name not in known]
    if unknown and len(unknown) == len(names):
        cause = (
            f"it describes the {what}s {examples(unknown)}, but there are {examples(sorted(known))}"
        )
        raise InputError(path, None, cause, "Check that it belongs here, and make the names agree.")
    if unknown:
        note(f"{path}: {len(unknown):,} of its {what}s are unknown, such as {examples(unknown, 2)}")

"""Attaching what other programs measured about runs: their cost, and the quality of their bins."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, examples, gathering
from binstore.formats.costs import Cost, read_costs, total
from binstore.formats.delimited import column_name
from binstore.formats.estimates import read_estimates
from binstore.formats.folder import bin_name
from binstore.ingest.descriptions import compare_names
from binstore.ingest.patterns import expand, split_label
from binstore.ingest.run_names import names_run, run_name
from binstore.store import Session
from binstore.store.side_files import remember

Runs = dict[str, dict[str, int]]
"""Keys of binnings, by run and then by sample."""


class _File(NamedTuple):
    path: Path
    run: str | None
    sample: str | None


def annotate_runs(
    session: Session,
    dataset: str,
    samples: Collection[str],
    costs: Sequence[str],
    quality: Sequence[str],
) -> list[BinstoreError]:
    """Store what the files say about runs of the samples, or of all. Return what is wrong."""
    errors: list[BinstoreError] = []
    if not (costs or quality):
        return errors
    runs: Runs = defaultdict(dict)
    for run, sample, binning_id in session.rows(
        """SELECT run, sample, binning_id FROM _store.named_binning
        WHERE dataset = $dataset AND role = 'run' ORDER BY ALL""",
        dataset=dataset,
    ):
        if not samples or sample in samples:
            runs[run][sample] = binning_id
    if not runs:
        cause = f"{f'sample {min(samples)!r}' if samples else 'the dataset'} has no run to describe"
        return [BinstoreError(cause, "Check the name, and give the runs first or with it.")]
    for attach, texts in [(_costs, costs), (_quality, quality)]:
        files = _files(texts, runs, samples, errors)
        attach(session, runs, files, errors)
        remember(session, dataset, [file.path for file in files])
    return errors


def _files(
    texts: Sequence[str], runs: Runs, chosen: Collection[str], errors: list[BinstoreError]
) -> list[_File]:
    """List the files, each with the run and sample that its label or pattern names."""
    files = []
    for label, text in map(split_label, texts):
        only = next(iter(runs)) if len(runs) == len(texts) == 1 and "*" not in text else None
        with gathering(errors):
            for path, values in expand(text, _samples(runs)):
                run = run_name(label, text, path, values) if names_run(label, values) else only
                files.append(_File(path, run, values.get("sample")))
    return [file for file in files if not chosen or file.sample in (None, *chosen)]


def _samples(runs: Runs) -> set[str]:
    return {sample for samples in runs.values() for sample in samples}


def _binning(runs: Runs, file: _File) -> int:
    path, run, sample = file
    run = run or path.name.partition(".")[0]
    if run not in runs:
        cause = f"this is about the run {run!r}, but the dataset has {examples([*runs])}"
        raise InputError(path, None, cause, "Give it as LABEL=PATH, or with {run} in a pattern.")
    samples = runs[run]
    if sample is None and len(samples) == 1:
        return next(iter(samples.values()))
    if sample not in samples:
        cause = (
            f"run {run!r} has the samples {examples([*samples])}, and this is about none of them"
        )
        raise InputError(path, None, cause, "Name one with --sample, or {sample} in a pattern.")
    return samples[sample]


def _costs(session: Session, runs: Runs, files: list[_File], errors: list[BinstoreError]) -> None:
    steps: dict[int, list[Cost]] = defaultdict(list)
    for file in files:
        with gathering(errors):
            costs = read_costs(file.path)
            is_trace = not costs or costs[0].task is not None
            owned = [*_tasks(runs, file, costs)] if is_trace else [(_binning(runs, file), costs[0])]
            if not owned:
                cause = "no finished task of this trace is named after a run and its sample"
                fix = "Label each run like its process, or give one tool's trace as LABEL=PATH."
                raise InputError(file.path, None, cause, fix)
            for binning_id, cost in owned:
                steps[binning_id].append(cost)
    records = [
        {"binning_id": binning_id} | dict(zip(Cost._fields[:3], total(costs), strict=False))
        for binning_id, costs in steps.items()
    ]
    session.update("_store.binning", ["binning_id"], records)


def _tasks(runs: Runs, file: _File, costs: list[Cost]) -> Iterator[tuple[int, Cost]]:
    """Give each task, such as BINNING:METABAT2 (gut1), to the run and sample that it names."""
    tasks = [(*str(cost.task).partition(" (")[::2], cost) for cost in costs]
    is_one_tool = file.run and len({process for process, *_ in tasks}) == 1
    candidates = [run for run in runs if file.run in (None, run)]
    by_run = defaultdict(list)
    for process, tag, cost in tasks:
        places = {run: 0 if is_one_tool else _place(run, process) for run in candidates}
        # DASTOOL_FASTATOCONTIG2BIN_METABAT2 is a step of the tool that it names first.
        named = [(n, -len(run), run) for run, n in places.items() if n >= 0]
        if named:
            by_run[min(named)[-1]].append((tag, cost))
    for run, own in by_run.items():
        samples = {name: key for name, key in runs[run].items() if file.sample in (None, name)}
        # Tasks with one tag for all can only be those of the only sample.
        is_lone = len({tag for tag, _ in own}) == 1 and len(samples) == 1
        is_lone = is_lone and bool(file.sample or len(_samples(runs)) == 1)
        for tag, cost in own:
            tagged = [name for name in samples if is_lone or (name in tag and _is_word(name, tag))]
            if tagged:
                yield samples[max(tagged, key=len)], cost


def _place(run: str, process: str) -> int:
    """Find where a process names a run, as MAG:METABAT2_DEPTHS does metabat; else -1."""
    spelled = "_?".join(column_name(run))
    found = re.search(rf"(^|_){spelled}\d*(_|$)", process.rpartition(":")[2].lower())
    return found.start() if found else -1


def _is_word(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", text))


def _quality(session: Session, runs: Runs, files: list[_File], errors: list[BinstoreError]) -> None:
    owners = []
    for file in files:
        with gathering(errors):
            owners.append((file.path, _binning(runs, file)))
    bins: dict[int, dict[str, int]] = defaultdict(dict)
    for binning_id, bin_id, name in session.rows(
        """SELECT binning_id, bin_id, bin FROM _store.bin
        WHERE binning_id IN (SELECT unnest($ids::INTEGER[]))""",
        ids=[binning_id for _, binning_id in owners],
    ):
        bins[binning_id][bin_name(name)] = bin_id
    found: dict[tuple[int, int], list[float]] = {}
    for path, binning_id in owners:
        with gathering(errors):
            estimates, known = read_estimates(path), bins[binning_id]
            compare_names(path, "bin", [estimate.bin for estimate in estimates], known)
            found |= {(binning_id, known[name]): rest for name, *rest in estimates if name in known}
    columns = "binning_id", "bin_id", "estimated_completeness", "estimated_contamination"
    records = [dict(zip(columns, [*key, *values], strict=True)) for key, values in found.items()]
    session.update("_store.bin", columns[:2], records)

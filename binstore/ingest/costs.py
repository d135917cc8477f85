"""Attaching to runs the time and memory that they took."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from binstore.errors import BinstoreError, InputError, gathering
from binstore.formats.costs import Cost, read_costs, total
from binstore.formats.delimited import column_name
from binstore.ingest.attachments import (
    Attachment,
    NamedFile,
    Scope,
    StoredRun,
    find_files,
    named_run,
    stored_runs,
)
from binstore.store import Session


def attach_costs(
    session: Session, scope: Scope, texts: Sequence[str], errors: list[BinstoreError]
) -> list[Attachment]:
    """Store the costs that the files give, and add what is wrong with them to the errors."""
    runs = stored_runs(session, scope)
    steps: dict[StoredRun, list[Cost]] = defaultdict(list)
    attached = []
    for file in find_files(texts, runs, scope, errors):
        with gathering(errors):
            costs = read_costs(file.path)
            is_trace = not costs or costs[0].task is not None
            owned = (
                [*_tasks(runs, file, costs)] if is_trace else [(named_run(runs, file), costs[0])]
            )
            if not owned:
                cause = "no finished task of this trace is named after a run and its sample"
                fix = "Label each run like its process, or give one tool's trace as LABEL=PATH."
                raise InputError(file.path, None, cause, fix)
            for run, cost in owned:
                steps[run].append(cost)
            attached += [Attachment("cost", file.path, run) for run in dict(owned)]
    records = [
        {"binning_id": run.binning_id} | dict(zip(Cost._fields[:3], total(costs), strict=False))
        for run, costs in steps.items()
    ]
    session.update("_store.binning", ["binning_id"], records)
    return attached


def _tasks(
    runs: Sequence[StoredRun], file: NamedFile, costs: list[Cost]
) -> Iterator[tuple[StoredRun, Cost]]:
    """Give each task, such as BINNING:METABAT2 (gut1), to the run and sample that it names."""
    tasks = [(*str(cost.task).partition(" (")[::2], cost) for cost in costs]
    is_one_tool = file.run and len({process for process, *_ in tasks}) == 1
    candidates = {run.run for run in runs if file.run in (None, run.run)}
    by_run = defaultdict(list)
    for process, tag, cost in tasks:
        places = {run: 0 if is_one_tool else _place(run, process) for run in candidates}
        # DASTOOL_FASTATOCONTIG2BIN_METABAT2 is a step of the tool that it names first.
        named = [(n, -len(run), run) for run, n in places.items() if n >= 0]
        if named:
            by_run[min(named)[-1]].append((tag, cost))
    for name, own in by_run.items():
        samples = {r.sample: r for r in runs if r.run == name and file.sample in (None, r.sample)}
        # Tasks with one tag for all can only be those of the only sample.
        is_lone = len({tag for tag, _ in own}) == 1 and len(samples) == 1
        is_lone = is_lone and bool(file.sample or len({run.sample for run in runs}) == 1)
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

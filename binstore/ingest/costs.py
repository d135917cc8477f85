"""Attaching to runs the time and memory that they took."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, counted, examples, gathering
from binstore.formats.catalog import COMPRESSED
from binstore.formats.costs import Cost, read_costs, total
from binstore.ingest.attachments import (
    Attachment,
    NamedFile,
    Scope,
    StoredRun,
    find_files,
    named_run,
    stored_runs,
)
from binstore.ingest.tasks import is_joint, owners_of_tasks
from binstore.log import note
from binstore.store import Session

_ENDINGS = re.compile(
    rf"(\.(bench(marks?)?|costs?|time|log|out|err|stderr|txt|tsv|csv|jsonl?))*{COMPRESSED}$",
    re.IGNORECASE,
)


class _Step(NamedTuple):
    path: Path
    cost: Cost


def attach_costs(
    session: Session, scope: Scope, texts: Sequence[str], errors: list[BinstoreError]
) -> list[Attachment]:
    """Store the costs that the files give, and add what is wrong with them to the errors."""
    runs = stored_runs(session, scope)
    by_names: dict[tuple[str | None, ...], list[StoredRun]] = defaultdict(list)
    for run in runs:
        by_names[run.run, run.sample].append(run)
    steps: dict[StoredRun, list[_Step]] = defaultdict(list)
    for file in dict.fromkeys(find_files(texts, runs, scope, errors)):
        with gathering(errors):
            for owners, cost in _owned_costs(by_names.get((file.run, file.sample), runs), file):
                for run in owners:
                    steps[run].append(_Step(file.path, _share(cost, len(owners))))
    totals = {run: total([*_counted_once(own)]) for run, own in steps.items()}
    records = [
        {"binning_id": run.binning_id} | dict(zip(Cost._fields[:3], cost, strict=False))
        for run, cost in totals.items()
    ]
    session.update("_store.binning", ["binning_id"], records)
    if records and not errors:
        _note_runs_without_cost(session, runs)
    return [
        Attachment("cost", path, run)
        for run, own in steps.items()
        for path in dict.fromkeys(step.path for step in own)
    ]


def _owned_costs(runs: Sequence[StoredRun], file: NamedFile) -> list[tuple[list[StoredRun], Cost]]:
    """Return the costs in a file, each with the binnings that it was spent on."""
    costs = read_costs(file.path)
    if costs and costs[0].task is None:
        named = file._replace(run=file.run or _name_of(file.path, runs))
        own = [run for run in runs if named.fits(run)]
        return [(own if is_joint(own) else [named_run(runs, named)], costs[0])]
    if owned := [*owners_of_tasks(runs, file, costs)]:
        return owned
    cause = "no finished task of this trace is named after a run and its sample"
    fix = (
        f"Its tasks are {examples([str(cost.task) for cost in costs]) or 'none'}. Label each run "
        "like its process, and name each sample as in the brackets. If a sample has several "
        "assemblies, the brackets must name that too."
    )
    raise InputError(file.path, None, cause, fix)


def _share(cost: Cost, n_samples: int) -> Cost:
    """Divide the time of a joint run, so that the sum over its samples counts it once."""
    wall, cpu = (None if time is None else time / n_samples for time in cost[:2])
    return cost._replace(wall_seconds=wall, cpu_seconds=cpu)


def _name_of(path: Path, runs: Sequence[StoredRun]) -> str:
    """Return the run that a file is named after: metabat2.fast.txt is not about metabat2."""
    bare = _ENDINGS.sub("", path.name)
    longer = [run.run for run in runs if f"{path.name}.".startswith(f"{run.run}.")]
    return max([bare, *longer], key=len)


def _counted_once(steps: Sequence[_Step]) -> Iterator[Cost]:
    """Each launch of a pipeline lists its tasks again, so a task's last launch counts."""
    launches: dict[object, dict[Path, list[Cost]]] = defaultdict(lambda: defaultdict(list))
    for path, cost in steps:
        launches[cost.task or path][path].append(cost)
    for by_file in launches.values():
        last = max(by_file, key=lambda path: (max(cost.submitted for cost in by_file[path]), path))
        yield from {cost.execution or n: cost for n, cost in enumerate(by_file[last])}.values()


def _note_runs_without_cost(session: Session, runs: Sequence[StoredRun]) -> None:
    lacking = session.rows(
        """SELECT run, list(DISTINCT sample ORDER BY sample) FROM _store.named_binning
        WHERE binning_id IN (SELECT unnest($ids)) AND wall_seconds IS NULL AND NOT failed
        GROUP BY run ORDER BY run""",
        ids=[run.binning_id for run in runs],
    )
    if lacking:
        named = [f"{run!r} (in {examples(samples)})" for run, samples in lacking]
        note(f"no cost was found for {counted(len(named), 'run')}: {', '.join(named)}")

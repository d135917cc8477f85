"""Finding the run and sample that a task of a Nextflow trace worked for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from binstore.formats.costs import Cost
from binstore.formats.delimited import column_name
from binstore.ingest.attachments import NamedFile, StoredRun
from binstore.ingest.estimates.names import as_word

_SHARED_STEP = "jgisummarize"
"""The program that sums up depths comes with MetaBAT, but pipelines run it for all binners."""


def is_joint(runs: Sequence[StoredRun]) -> bool:
    """Say whether these samples were binned together, by one run of a tool."""
    return len({run.joint for run in runs}) == 1 and runs[0].joint is not None


def owners_of_tasks(
    runs: Sequence[StoredRun], file: NamedFile, tasks: Sequence[Cost]
) -> Iterator[tuple[list[StoredRun], Cost]]:
    """Give each task, such as BINNING:METABAT2 (gut1), to the run and sample that it names."""
    candidates = defaultdict(list)
    for run in runs:
        if file.fits(run):
            candidates[run.run].append(run)
    by_process = defaultdict(list)
    for task in tasks:
        process, _, tag = str(task.task).partition(" (")
        by_process[process].append((tag.removesuffix(")"), task))
    by_run: dict[str | None, list[tuple[str, Cost]]] = defaultdict(list)
    for process, tagged in by_process.items():
        is_labelled = file.run and len(by_process) == 1
        by_run[file.run if is_labelled else _named_run(process, candidates)] += tagged
    is_one_sample = bool(file.sample) or len({run.sample for run in runs}) == 1
    for name, own in candidates.items():
        # Tasks with one tag for all can only be those of the only sample.
        is_lone = len({tag for tag, _ in by_run[name]}) == 1 and is_one_sample and len(own) == 1
        for tag, task in by_run[name]:
            owners = own if is_lone else _tagged(tag, own)
            if owners or is_joint(own):
                yield owners or own, task


def _named_run(process: str, names: Collection[str]) -> str | None:
    """Return the run that a process names first, if only one fits best.

    >>> _named_run("MAG:DASTOOL_CONVERT_METABAT2", ["metabat", "DAS Tool"])
    'DAS Tool'
    >>> _named_run("SEMIBIN_EASY", ["SemiBin2"]), _named_run("METABAT2", ["metabat1"])
    ('SemiBin2', None)
    """
    process = process.rpartition(":")[2].lower()
    matches = defaultdict(list)
    for name in names if _SHARED_STEP not in process else ():
        letters = column_name(name)
        stem = letters.rstrip("0123456789") or letters
        version = letters.removeprefix(stem)
        numbered = rf"_?{version}|" if version else r"\d*"  # Either may leave out the version.
        found = re.search(rf"(?<![^_]){'_?'.join(stem)}({numbered})(?![^_])", process)
        if found and stem:
            matches[found.start(), -len(stem), found[1].lstrip("_") != version].append(name)
    best = matches[min(matches)] if matches else []
    return best[0] if len(best) == 1 else None


def _tagged(tag: str, runs: Sequence[StoredRun]) -> list[StoredRun]:
    """Return the one binning of a run that a tag names; none if it fits several."""
    named = [run for run in runs if _has_word(tag, run.sample)]
    longest = max((len(run.sample) for run in named), default=0)
    # nf-core/mag calls the assembly MEGAHIT-gut1, and its tasks gut1.
    fitting = [run for run in named if len(run.sample) == longest] or [
        run for run in runs if tag and run.sample.partition("-")[2] == tag
    ]
    if len(fitting) > 1:
        fitting = [run for run in fitting if run.assembly and _has_word(tag, run.assembly)]
    return fitting if len(fitting) == 1 else []


def _has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(as_word(word), text))

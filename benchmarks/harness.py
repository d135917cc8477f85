"""Timing whole commands, start-up included."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Command = Sequence[object]


class Timing(NamedTuple):
    seconds: float
    peak_mb: float


class Row(NamedTuple):
    """One line of the table."""

    job: str
    ours: Timing
    peer: str = ""
    theirs: Timing | None = None
    note: str = ""


@dataclass(frozen=True)
class Bench:
    """What a suite may use. A suite is a module with ``measure(bench) -> Iterator[Row]``."""

    work: Path
    """An empty folder for the suite's files."""
    data: Path | None
    """The public reference data."""
    amber: Path | None
    binbencher: Path | None
    """A Julia environment that has BinBencherBackend."""
    plaseval: Path | None
    """A Python that has PlasEval."""
    clame: Path | None
    full: bool
    """Include the jobs that take minutes or gigabytes."""

    @property
    def db(self) -> Path:
        return self.work / "bench.duckdb"

    @property
    def peer_python(self) -> Path:
        """The Python that has the peers' libraries: the one beside AMBER."""
        return self.amber.with_name("python") if self.amber else Path(sys.executable)

    def binstore(self, *arguments: object) -> Command:
        program = shutil.which("binstore", path=Path(sys.executable).parent)
        return [program, *arguments, "--db", self.db]

    def start_afresh(self) -> None:
        self.db.unlink(missing_ok=True)


def timed(*commands: Command, repeats: int = 1, before: Callable[[], None] | None = None) -> Timing:
    """Run the commands in turn, and return the median of their total time over the repeats."""
    timings = []
    for _ in range(repeats):
        if before:
            before()
        timings.append(in_turn([_run(command) for command in commands]))
    return median(timings)


def median(timings: Iterable[Timing]) -> Timing:
    ordered = sorted(timings)
    return ordered[len(ordered) // 2]


def in_turn(steps: Sequence[Timing]) -> Timing:
    return Timing(sum(step.seconds for step in steps), max(step.peak_mb for step in steps))


# A child's peak memory starts at its parent's, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _run(command: Command) -> Timing:
    words = [str(word) for word in command]
    done = subprocess.run([sys.executable, "-c", _MEASURE, *words], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr}")
    seconds, peak = done.stdout.split()
    return Timing(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6)

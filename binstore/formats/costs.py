"""What a run cost, from Snakemake benchmarks, GNU time and Nextflow traces."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from binstore.errors import InputError
from binstore.formats.delimited import read_records
from binstore.formats.text import small_file

_Row = tuple[int, dict[str, str]]
_SECONDS = {"ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400}
_MIB = {unit: 1024.0 ** (n - 2) for n, unit in enumerate(["B", "KB", "MB", "GB", "TB"])}
_GNU_TIME = {
    "wall": "Elapsed (wall clock) time",
    "user": "User time (seconds)",
    "system": "System time (seconds)",
    "memory": "Maximum resident set size (kbytes)",
}


class Cost(NamedTuple):
    wall_seconds: float | None
    cpu_seconds: float | None
    memory_mib: float | None
    task: str | None = None
    """Nextflow's name for it, as in METABAT2 (sample1)."""
    execution: str = ""
    """The hash of the task, which a resumed launch lists again."""
    submitted: str = ""


def read_costs(path: Path) -> list[Cost]:
    """Return the one cost in a file, or one for each finished task of a trace."""
    lines = [(number, text.strip()) for number, text in enumerate(small_file(path), 1)]
    if any(text.startswith(_GNU_TIME["wall"]) for _, text in lines):
        return [_gnu_time(path, lines)]
    if any(text.startswith("{") and '"h:m:s"' in text for _, text in lines[:1]):
        return [_snakemake(path, [*_json_lines(path, lines)])]
    if any("realtime" in text.lower() for _, text in lines[:50]):
        return _nextflow(path)
    if any("h:m:s" in text.lower() for _, text in lines[:50]):
        columns = {"s": "s", "clock": "hms"}, {"cpu_time": "cputime", "max_rss": "maxrss"}
        return [_snakemake(path, read_records(path, *columns))]
    cause = "this is no Snakemake benchmark, output of time -v, or Nextflow trace with realtime"
    raise InputError(path, 1, cause, "Give one of those.")


def total(costs: list[Cost]) -> Cost:
    """Add up the times of a run's steps, and take their peak memory."""
    wall, cpu, memory = (
        [x for x in column if x is not None] for column in [*zip(*costs, strict=True)][:3]
    )
    return Cost(sum(wall) if wall else None, sum(cpu) if cpu else None, max(memory, default=None))


def _gnu_time(path: Path, lines: list[tuple[int, str]]) -> Cost:
    """Read one report, or the total of several in one log."""
    found = {
        name: [
            _parse(path, number, text.rpartition(": ")[2], _clock)
            for number, text in lines
            if text.startswith(label)
        ]
        for name, label in _GNU_TIME.items()
    }
    wall, user, system, memory = ([x for x in found[name] if x is not None] for name in _GNU_TIME)
    return Cost(
        sum(wall), sum(user + system) if user else None, max(memory) / 1024 if memory else None
    )


def _json_lines(path: Path, lines: list[tuple[int, str]]) -> Iterator[_Row]:
    for number, text in lines:
        try:
            record = json.loads(text) if text else {}
            yield number, {key: str(value) for key, value in record.items() if value is not None}
        except (ValueError, AttributeError, RecursionError) as error:
            fix = "Give the file as Snakemake wrote it."
            raise InputError(path, number, "the line is not a whole JSON object", fix) from error


def _snakemake(path: Path, rows: list[_Row]) -> Cost:
    """Average the times of the repeats."""
    wall, cpu, memory = (
        [x for line, row in rows if (x := _parse(path, line, row.get(name), _number)) is not None]
        for name in ("s", "cpu_time", "max_rss")
    )
    if not wall:
        raise InputError(path, None, "the benchmark has no time", "Run the job again.")
    return Cost(fmean(wall), fmean(cpu) if cpu else None, max(memory, default=None))


def _nextflow(path: Path) -> list[Cost]:
    costs = []
    optional = {name: name for name in ("status", "tag", "hash", "submit")}
    optional |= {"load": "%cpu", "memory": "peakrss"}  # The column "memory" is what was asked for.
    for line, row in read_records(path, {"task": "name process", "wall": "realtime"}, optional):
        if row.get("status", "COMPLETED").upper() in ("COMPLETED", "CACHED"):
            # Without units, as with trace.raw, times are in ms and sizes in bytes.
            wall = _parse(path, line, row["wall"], lambda text: _with_units(text, _SECONDS, "ms"))
            memory = _parse(
                path, line, row.get("memory"), lambda text: _with_units(text, _MIB, "B")
            )
            load = _parse(path, line, row.get("load"), lambda text: _number(text.rstrip("%")))
            cpu = None if wall is None or load is None else wall * load / 100
            tag = f" ({row['tag']})" if "tag" in row and "(" not in row["task"] else ""
            details = row["task"] + tag, row.get("hash", "").strip("-"), row.get("submit", "")
            costs.append(Cost(wall, cpu, memory, *details))
    return costs


def _parse[T](path: Path, line: int, text: str | None, parse: Callable[[str], T]) -> T | None:
    if text in (None, "", "-", "NA"):
        return None
    try:
        return parse(str(text))
    except (ValueError, KeyError) as error:
        fix = "Give the file as the program wrote it."
        raise InputError(path, line, f"{text!r} is not a time or a size", fix) from error


def _number(text: str) -> float:
    if not re.fullmatch(r"\d{1,18}(\.\d*)?([eE][-+]?\d{1,2})?", text):
        raise ValueError(text)
    return float(text)


def _clock(text: str) -> float:
    """Read seconds, m:ss or h:mm:ss.

    >>> _clock("1:02:03"), _clock("2:03.50")
    (3723.0, 123.5)
    """
    return sum(_number(part) * 60.0**n for n, part in enumerate(text.split(":", 2)[::-1]))


def _with_units(text: str, units: Mapping[str, float], bare: str) -> float:
    """Read amounts with their units.

    >>> _with_units("9m 4s", _SECONDS, "ms"), _with_units("6.5 GB", _MIB, "B")
    (544.0, 6656.0)
    """
    amounts = re.findall(r"([^\sA-Za-z]*)\s*([A-Za-z]*)\s*", text)[:-1]
    return sum(_number(amount) * units[unit or bare] for amount, unit in amounts)

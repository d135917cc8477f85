"""Time PlasEval 2.1 within one process, so that it pays for start-up only once.

Usage: python plaseval_peer.py DATA LIMIT_SECONDS RESULT
Writes the seconds of each pair that it finishes within the limit to RESULT, as JSON.
"""

import csv
import json
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path


def _give_up(*_: object) -> None:
    raise TimeoutError


def main(data: Path, limit_seconds: int, result: Path) -> None:
    compare = import_module("plaseval.comp.main").comp_mode
    signal.signal(signal.SIGALRM, _give_up)
    seconds = []
    for pair in csv.DictReader((data / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        files = [data / "bins" / pair["sample"] / f"{pair[r]}_bins.tsv" for r in ("run_a", "run_b")]
        start = time.perf_counter()
        signal.alarm(limit_seconds)
        with suppress(TimeoutError):
            compare(*files, 0.5, 0, *map(result.with_suffix, [".out", ".log"]), "multiset")
            seconds.append(time.perf_counter() - start)
        signal.alarm(0)
    result.write_text(json.dumps(seconds))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))

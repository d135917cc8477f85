"""Time a PlasEval checkout within one process, so that it pays for start-up only once.

Usage: python plaseval_peer.py CHECKOUT DATA LIMIT_SECONDS RESULT
Writes the seconds of each pair that it finishes within the limit to RESULT, as JSON.
PlasEval needs pandas and bidict.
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


def main(checkout: Path, data: Path, limit_seconds: int, result: Path) -> None:
    sys.path.insert(0, str(checkout / "src"))
    compare = import_module("plasmid_comparison_main").comp_mode
    signal.signal(signal.SIGALRM, _give_up)
    seconds = []
    for pair in csv.DictReader((data / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        files = [data / "bins" / pair["sample"] / f"{pair[r]}_bins.tsv" for r in ("run_a", "run_b")]
        start = time.perf_counter()
        signal.alarm(limit_seconds)
        with suppress(TimeoutError):
            compare(*files, 0.5, 0, result.with_suffix(".out"), result.with_suffix(".log"))
            seconds.append(time.perf_counter() - start)
        signal.alarm(0)
    result.write_text(json.dumps(seconds))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))

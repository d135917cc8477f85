"""Time 100 calls of an evaluator on the runs of a database, and write the seconds to a file."""

import sys
import time
from itertools import cycle, islice
from pathlib import Path

import binstore

db = binstore.connect(sys.argv[1])
members = db.sql("SELECT run, contig, bin FROM memberships")
runs = [labels.set_index("contig")["bin"] for _, labels in members.groupby("run")]
evaluate = db.evaluator("d")
start = time.perf_counter()
for labels in islice(cycle(runs), 100):
    evaluate(labels)
Path(sys.argv[2]).write_text(str(time.perf_counter() - start))

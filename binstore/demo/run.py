"""Simulated benchmarks, to try binstore without data of one's own."""

from os import PathLike
from pathlib import Path

from binstore.demo.genomes import write_benchmark as write_gut
from binstore.demo.mags import write_reports
from binstore.demo.mock import write_benchmark as write_mock
from binstore.demo.plasmids import write_benchmark as write_isolates
from binstore.errors import BinstoreError
from binstore.ingest.alignments import truth
from binstore.ingest.run import ingest
from binstore.log import progress
from binstore.operations.compare import compare
from binstore.report.run import report
from binstore.store import Store

_README = "Simulated by `binstore demo`, which writes these files anew. The tools are invented.\n"


def demo(store: Store, folder: str | PathLike[str] = "binstore-demo", *, seed: int = 1) -> Path:
    """Simulate demo-gut, demo-mags, demo-mock and demo-plasmids, load them, and return the page."""
    home = Path(folder)
    readme = home / "README.txt"
    if any(home.glob("*")) and not (readme.is_file() and readme.read_bytes() == _README.encode()):
        raise BinstoreError(f"{home} holds other files", "Give a new folder with --folder.")
    progress("simulating")
    home.mkdir(parents=True, exist_ok=True)
    readme.write_bytes(_README.encode())
    gut, mags, mock, isolates = (home / name for name in ("gut", "mags", "mock", "plasmids"))
    write_reports(mags, seed)
    write_gut(gut, seed)
    write_mock(mock, seed)
    write_isolates(isolates, seed)

    ingest(
        store,
        "demo-gut",
        sheet=gut / "runs.tsv",
        truth=gut / "{sample}/truth.tsv",
        contigs=gut / "{sample}/depth.txt",
        costs=gut / "{sample}/benchmarks/{run}.txt",
        quality=gut / "{sample}/checkm2/{run}.tsv",
        genome_info=gut / "genomes.tsv",
        sample_info=gut / "samples.tsv",
    )
    ingest(
        store,
        "demo-mags",
        quality=[mags / "{sample}/{run}/*.tsv", mags / "{sample}/Cdb.tsv"],
        costs=mags / "{sample}/{run}/benchmark.txt",
    )
    truth(
        store,
        "demo-mock",
        mock / "{sample}/{assembly}/hits.paf",
        references=mock / "references",
        genome_info=mock / "genomes.tsv",
    )
    ingest(store, "demo-mock", mock / "{sample}/{assembly}/{run}.tsv")
    ingest(
        store,
        "demo-plasmids",
        isolates / "{sample}/{run}_bins.tsv",
        truth=isolates / "{sample}/truth.tsv",
    )
    for dataset in ("demo-gut", "demo-plasmids"):
        compare(store, dataset=dataset)
    page = home / "leaderboard.html"
    report(store, page)
    return page

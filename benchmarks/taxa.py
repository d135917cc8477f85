"""Taxonomic runs: the CAMI II submissions beside AMBER, and a dump of NCBI's size."""

import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Command, Row, timed

N_NODES = 2_700_000
_FIRST_FILLER = 10_000_000


def measure(bench: Bench) -> Iterator[Row]:
    if not bench.data:
        return
    data = bench.data / "cami2-strain-madness"
    truth, dump = data / "truth.binning", data / "taxa/taxdump"
    report = "--report", bench.work / "taxa.html"

    def ingest(taxonomy: Path) -> Command:
        options = "--dataset", "taxa", "--kind", "taxon", "--taxonomy", taxonomy, "--truth", truth
        return bench.binstore("ingest", *options, data / "taxa/runs/{run}.binning")

    ours = timed([*ingest(dump), *report], repeats=5, before=bench.start_afresh)
    theirs = None
    if bench.amber:
        copy = shutil.copytree(dump, bench.work / "taxdump", copy_function=shutil.copyfile)
        copy.chmod(0o755)  # AMBER writes a cache into it.
        runs = sorted((data / "taxa/runs").iterdir())
        options = "-g", truth, "--ncbi_dir", copy, "--skip_gs", "-o", bench.work / "amber"
        theirs = timed([bench.peer_python, bench.amber, *options, *runs])
    yield Row("5 taxonomic runs of 35,000 contigs, files to page", ours, "AMBER", theirs)

    if bench.full:
        base = timed(ingest(dump), repeats=3, before=bench.start_afresh)
        for form, path in _full_size(dump, bench.work / "full").items():
            took = timed(ingest(path), repeats=3, before=bench.start_afresh)
            job = f"Their ingest with a dump of {N_NODES:,} nodes, as {form}"
            yield Row(job, took, note=f"the dump adds {took.seconds - base.seconds:.1f} s")


def _full_size(dump: Path, folder: Path) -> dict[str, Path]:
    """Pad a dump with invented species, in rows as wide as NCBI's."""
    folder.mkdir()
    real = (dump / "nodes.dmp").read_text().splitlines()
    parents = [row.split()[0] for row in real]
    unused = ["", 0, 1, 11, 1, 0, 1, 1, 0, "code compliant; specified"]
    tail = "".join(f"\t{field}\t|" for field in unused) + "\n"
    with (folder / "nodes.dmp").open("w") as nodes, (folder / "names.dmp").open("w") as names:
        nodes.writelines(row + tail for row in real)
        names.write((dump / "names.dmp").read_text())
        for n in range(_FIRST_FILLER, _FIRST_FILLER + N_NODES - len(real)):
            nodes.write(f"{n}\t|\t{parents[n * 7919 % len(parents)]}\t|\tspecies\t|{tail}")
            name = f"Genus{n * 31 % 99_991} species sp. {n * 2_654_435_761 % 2**32:X}"
            names.write(f"{n}\t|\t{name}\t|\t\t|\tscientific name\t|\n")
            names.write(f"{n}\t|\t{name} Author, 1987\t|\t\t|\tauthority\t|\n" * (n % 5 < 3))
    merged = (f"{n + 2 * _FIRST_FILLER}\t|\t{n + _FIRST_FILLER}\t|\n" for n in range(90_000))
    (folder / "merged.dmp").write_text("".join(merged))
    archive = folder.with_suffix(".tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=4) as packed:
        packed.add(folder, "taxdump")
    return {"folder": folder, "tar.gz": archive}

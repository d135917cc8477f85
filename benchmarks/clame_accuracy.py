"""Print how well `clame` bins reads of real genomes: python -m benchmarks.clame_accuracy.

It needs art_illumina, $BINSTORE_REFERENCE_DATA, and the genomes in Debian's ragout-examples and
kleborate-examples.
"""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from xopen import xopen

import binstore

ART = "art_illumina -ss HS25 -p -l 150 -m 400 -s 40 -na -q"
RAGOUT = Path("/usr/share/doc/ragout/examples")
WHOLE_GENOMES = {
    "Hpylori_ELS37": RAGOUT / "H.Pylori/references/ELS37.fasta.gz",
    "Saureus_RF122": RAGOUT / "S.Aureus/references/RF122.fasta.gz",
    "Vcholerae_H1": RAGOUT / "V.Cholerae/references/H1.fasta.gz",
    "Ecoli_DH1": RAGOUT / "E.Coli/references/DH1.fasta.gz",
    "Kpneumoniae_1084": Path("/usr/share/doc/kleborate/examples/data/Klebs_Kp1084.fna.xz"),
}
TUNED = "Hpylori_G27", "Vcholerae_O395", "Saureus_COL", "Ecoli_MG1655"
OTHER = "Hpylori_SJM180", "Saureus_N315", "Kpneumoniae_MGH78578"
STRAINS = "Hpylori_G27", "Hpylori_SJM180", "Saureus_COL", "Saureus_N315"
COMMUNITIES = [
    ("Tuning", TUNED, (15, 22, 30, 60)),
    ("Tuning", TUNED, (70, 35, 20, 12)),
    ("Tuning", TUNED, (20, 20, 20, 20)),
    ("Other", OTHER, (50, 14, 27)),
    ("Other", OTHER, (30, 30, 30)),
    ("Other", OTHER, (6, 8, 10)),
    ("Whole", (*WHOLE_GENOMES,), (40, 28, 20, 14, 10)),
    ("Whole", (*WHOLE_GENOMES,), (15, 15, 15, 15, 15)),
    ("Strains", STRAINS, (15, 40, 25, 60)),
]
SEED = 2000  # Not one that the defaults were chosen on.


class Sample(NamedTuple):
    first: Path
    second: Path
    truth: Path


def sequence(depths: Mapping[Path, float], folder: Path, seed: int) -> Sample:
    """Simulate paired reads of genomes. Mates get the same name, as from a sequencer."""
    sample = Sample(folder / "R1.fastq", folder / "R2.fastq", folder / "truth.tsv")
    sample.truth.write_text("read\tgenome\tlength\n")
    for number, (genome, depth) in enumerate(depths.items()):
        with xopen(genome, "rb") as file:
            (folder / "genome.fa").write_bytes(file.read())
        command = f"{ART} -f {depth} -rs {seed + number} -i genome.fa -o art".split()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        for mate, path in enumerate(sample[:2], 1):
            lines = (folder / f"art{mate}.fq").read_text().splitlines()
            names = [f"g{number}.{n}" for n in range(len(lines) // 4)]
            lines[::4] = [f"@{name}" for name in names]
            with path.open("a") as reads, sample.truth.open("a") as truth:
                reads.write("\n".join(lines) + "\n")
                truth.writelines(f"{name}/{mate}\t{genome.name}\t150\n" for name in names)
    return sample


def _scores(sample: Sample) -> list[str]:
    """Score the default on pairs, the default on the same reads as singles, and the paper."""
    db = binstore.connect(sample.truth.with_name("accuracy.duckdb"))
    db.ingest("pairs", truth=sample.truth)
    db.clame("pairs", "1 default", sample[:2])
    db.clame("pairs", "3 paper", sample[:2], preset="paper")
    singles = [path.with_suffix(".single") for path in sample]
    for mate in (0, 1):
        lines = sample[mate].read_text().splitlines()
        lines[::4] = [f"{header}-{mate + 1}" for header in lines[::4]]
        singles[mate].write_text("\n".join(lines) + "\n")
    singles[2].write_text(sample.truth.read_text().replace("/", "-"))
    db.ingest("singles", truth=singles[2])
    db.clame("singles", "2 default", singles[:2])
    query = """SELECT format('{:.3f} / {:.3f} / {:.3f}', precision_seq, recall_seq, binned_seq)
        FROM scores ORDER BY run"""
    return [*db.sql(query).iloc[:, 0]]


def main() -> None:
    references = Path(os.environ["BINSTORE_REFERENCE_DATA"]) / "mini-study/references"
    print("| Genomes | Depths | Default | Default without mates | Paper |\n|---|---|---|---|---|")
    for label, names, depths in COMMUNITIES:
        genomes = [WHOLE_GENOMES.get(name, references / f"{name}.fa.gz") for name in names]
        with TemporaryDirectory(prefix="binstore-bench-") as folder:
            sample = sequence(dict(zip(genomes, depths, strict=True)), Path(folder), SEED)
            cells = label, ", ".join(map(str, depths)), *_scores(sample)
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

"""The paired test where there is one sample, so that its genomes are drawn."""

import numpy as np
import pandas as pd
import pytest

import binstore
from tests.support.basics import rows

N_GENOMES, N_RUNS = 40, 60
GENOME = np.repeat(np.arange(N_GENOMES), 10)
CONTIGS = [f"c{n}" for n in range(len(GENOME))]


def merging(rng, size):
    """Genomes come in families, each of which ends up in one bin three times in ten."""
    family = GENOME // size
    return np.where(rng.random(N_GENOMES)[family] < 0.3, family * size, GENOME)


def splitting(rng):
    return 2 * GENOME + (rng.random(N_GENOMES)[GENOME] < 0.3) * (np.arange(len(GENOME)) % 2)


def scattering(rng):
    return np.where(
        rng.random(len(GENOME)) < 0.1, rng.integers(N_GENOMES, size=len(GENOME)), GENOME
    )


BINNERS = {
    "pairs": lambda rng: merging(rng, 2),
    "fours": lambda rng: merging(rng, 4),
    "splits": splitting,
    "noise": scattering,
}


def ingest(db, dataset, runs, lengths=1000):
    labels = [
        (run, c, f"b{b}") for run, own in runs.items() for c, b in zip(CONTIGS, own, strict=True)
    ]
    path = db.path.with_name("runs.tsv")
    pd.DataFrame(labels, columns=["run", "contig", "bin"]).to_csv(path, sep="\t", index=False)
    truth = pd.DataFrame({"contig": CONTIGS, "genome": GENOME, "length": lengths})
    db.ingest(dataset, path, truth=truth)


@pytest.mark.parametrize("binner", BINNERS)
def test_runs_of_one_random_binner_are_told_apart_no_more_often_than_the_level(tmp_path, binner):
    db, rng = binstore.connect(tmp_path / "db"), np.random.default_rng(0)
    lengths = (rng.lognormal(0, 1, N_GENOMES) * 1000 + 100).astype(int)[GENOME]
    ingest(db, "d", {f"r{n}": BINNERS[binner](rng) for n in range(N_RUNS)}, lengths)
    ((rejected,),) = rows(db, "SELECT avg(is_significant::INTEGER) FROM run_differences")
    assert rejected <= 0.05
    assert rows(db, "SELECT DISTINCT tier FROM leaderboard") == [(1,)]


def test_real_differences_are_found_and_a_single_mishap_is_none(db):
    lump, mishap = np.zeros_like(GENOME), np.maximum(GENOME, 5)
    noisy = scattering(np.random.default_rng(0))
    ingest(db, "d", {"perfect": GENOME, "lump": lump, "mishap": mishap, "noisy": noisy})
    assert set(db.diff("perfect", "lump").metrics.query("difference != 0").verdict) == {"worse"}
    assert db.diff("perfect", "lump", rank_by="nmi_bp").metrics.verdict[0] == "worse"
    assert db.diff("noisy", "perfect").metrics.verdict[0] == "better"
    assert db.diff("perfect", "mishap").metrics.verdict[0] == "undecided"

"""Random truths with contigs of several genomes, and runs with contigs in several bins."""

import random
from collections import defaultdict

import binstore
from tests.support.basics import table

N_SAMPLES = 25


def simulate(seed):
    """Return lengths, and the contigs of each genome and of each bin."""
    rng = random.Random(seed)
    lengths = {f"c{n}": rng.randint(1, 10**6) for n in range(rng.choice([4, 40, 400, 400]))}
    genomes, bins = defaultdict(set), defaultdict(set)
    shared, noise, repeated = (rng.choice([0, 0.1, 0.5]) for _ in range(3))
    for contig in lengths:
        own = rng.sample(range(5), 1 + (rng.random() < shared) * rng.randint(1, 2))
        places = [n if rng.random() > noise else rng.randrange(8) for n in own[: rng.randint(1, 3)]]
        places += rng.sample(range(8), (rng.random() < repeated) * rng.randint(1, 3))
        for n in own:
            genomes[f"g{n}"].add(contig)
        for n in places if rng.random() > noise / 3 else []:
            bins[f"b{n}"].add(contig)
    genomes["g0"].add("c0")
    return lengths, dict(sorted(genomes.items())), dict(sorted(bins.items()))


def ingested(folder, rename=lambda name: name):
    truth, run = [], []
    for seed in range(N_SAMPLES):
        lengths, genomes, bins = simulate(seed)
        truth += [(seed, c, rename(s), lengths[c]) for s, own in genomes.items() for c in own]
        run += [(seed, c, rename(k)) for k, own in bins.items() for c in own]
    (folder / "truth.tsv").write_text(table("sample contig genome length", truth))
    (folder / "run.tsv").write_text(table("sample contig bin", run))
    db = binstore.connect(folder / "binstore.duckdb")
    db.ingest("d", folder / "run.tsv", truth=folder / "truth.tsv")
    db.score("filtered", exclude_genomes=[rename("g0")], drop_smallest=5)
    return db

"""Small reference genomes, and hits on them."""

import random
import shutil

import pytest

needs_minimap2 = pytest.mark.skipif(not shutil.which("minimap2"), reason="minimap2 is absent")


def write_genomes(write, sizes, folder="refs"):
    """Write a genome for each name, whose records are called A.1, A.2 and so on."""
    for name, lengths in sizes.items():
        records = (f">{name}.{n} text\n{'A' * bp}\n" for n, bp in enumerate(lengths, 1))
        write(f"{folder}/{name}.fa", "".join(records))


def paf(sizes, hits):
    """Spell out hits given as (contig, length, from, to, sequence, start, identity)."""
    lines = []
    for contig, length, first, last, sequence, start, identity in hits:
        genome, _, number = sequence.partition(".")
        bp, size = last - first, sizes[genome][int(number) - 1]
        cells = contig, length, first, last, "+", sequence, size, start, start + bp
        lines.append("\t".join(map(str, (*cells, round(bp * identity / 100), bp, 60))) + "\n")
    return "".join(lines)


def write_sequences(write, folder, seed):
    """Write two random genomes, and an assembly with a half of each and a chimera of the rest."""
    rng = random.Random(seed)
    a, b = ("".join(rng.choices("ACGT", k=4000)) for _ in range(2))
    write(f"{folder}/refs/A.fa", f">A.1\n{a}\n")
    write(f"{folder}/refs/B.fa", f">B.1\n{b}\n")
    contigs = {"c1": a[:2000], "c2": b[:2000], "c3": a[2000:3500] + b[3000:]}
    return write(f"{folder}/k21.fa", "".join(f">{name}\n{s}\n" for name, s in contigs.items()))

"""Random commands leave the views as one ingest of the final state would."""

import random
from dataclasses import dataclass, field
from itertools import count

import pytest

import binstore
from tests.support.basics import snapshot, table
from tests.support.taxa import write_dump

SAMPLES = ("S1", "S2")
CONTIGS = {f"c{n}": 500 + 300 * n for n in range(8)}
LABELS = {"genome": "ABC", "plasmid": "PQ", "taxon": (21, 22, 25, 30, 31)}


@dataclass
class Study:
    """What the database should hold, and the commands that change it."""

    db: object
    kind: str
    write: object
    rng: random.Random
    truths: dict = field(default_factory=dict)
    runs: dict = field(default_factory=dict)
    scorings: dict = field(default_factory=dict)
    numbers: count = field(default_factory=count)

    def labels(self):
        """Any two binnings share a contig, or one would be refused as of another assembly."""
        contigs = ["c0", *self.rng.sample([*CONTIGS][1:], self.rng.randint(3, 7))]
        return {contig: self.rng.choice(LABELS[self.kind]) for contig in contigs}

    def file(self, name, columns, binnings):
        """Write a table of binnings, each after the cells that its key gives."""
        entries = [
            (*cells, prefix + contig, label, CONTIGS[contig])
            for (*cells, prefix), labels in binnings.items()
            for contig, label in labels.items()
        ]
        self.rng.shuffle(entries)
        title = "taxid" if self.kind == "taxon" else "bin"
        return self.write(name, table(f"{columns} contig {title} length", entries))

    def ingest(self, db=None, **arguments):
        taxonomy = "taxdump" if self.kind == "taxon" else None
        (db or self.db).ingest("d", kind=self.kind, taxonomy=taxonomy, **arguments)

    def set_truth(self):
        sample, labels = self.rng.choice(SAMPLES), self.labels()
        self.truths[sample] = labels
        self.ingest(truth=self.file(f"truth/{sample}.tsv", "", {("",): labels}), sample=sample)

    def set_run(self):
        sample, run = self.rng.choice(SAMPLES), self.rng.choice("ab")
        if self.rng.random() < 0.7 or (sample, run) not in self.runs:
            self.runs[sample, run] = self.labels()
        path = self.file(f"{next(self.numbers)}.tsv", "", {("",): self.runs[sample, run]})
        self.ingest(runs={run: path}, sample=sample)

    def set_joint_run(self):
        binnings = {(f"{sample}C",): self.labels() for sample in SAMPLES}
        self.runs |= {(prefix[:-1], "joint"): labels for (prefix,), labels in binnings.items()}
        self.ingest(runs=self.file("joint.tsv", "", binnings), split="C")

    def set_long_table(self):
        keys = self.rng.sample([(sample, run) for sample in SAMPLES for run in "xy"], k=3)
        self.runs = {key: labels for key, labels in self.runs.items() if key[1] not in "xy"}
        self.runs |= {key: self.labels() for key in keys}
        binnings = {(*key, ""): self.runs[key] for key in keys}
        self.ingest(runs=self.file("long.tsv", "sample run", binnings))

    def merge_run(self):
        key = self.rng.choice(SAMPLES), f"merged{next(self.numbers)}"
        self.runs[key] = self.labels()
        other = binstore.connect(f"{key[1]}.duckdb")
        self.ingest(
            other, runs=self.file(f"{key[1]}.tsv", "", {("",): self.runs[key]}), sample=key[0]
        )
        self.db.merge(other.path)

    def remove_run(self):
        if len(self.runs) > 1:
            sample, run = self.rng.choice(sorted(self.runs))
            del self.runs[sample, run]
            self.db.remove("d", sample=sample, run=run)

    def set_scoring(self):
        self.scorings["long"] = self.rng.choice([900, 1500])
        self.db.score("long", min_length=self.scorings["long"])

    def dump_and_restore(self):
        folder = f"dump{next(self.numbers)}"
        self.db.dump(folder)
        self.db.path.unlink()
        self.db.restore(folder)

    def built_directly(self):
        for sample, labels in self.truths.items():
            self.file(f"final/{sample}/truth.tsv", "", {("",): labels})
        for (sample, run), labels in self.runs.items():
            self.file(f"final/{sample}/{run}.tsv", "", {("",): labels})
        direct = binstore.connect("direct.duckdb")
        truth = "final/{sample}/truth.tsv" if self.truths else None
        self.ingest(direct, runs="final/{sample}/{run}.tsv", truth=truth)
        for name, min_length in self.scorings.items():
            direct.score(name, min_length=min_length)
        return direct


def without_provenance(db):
    with db.write() as session:
        session.run(
            "UPDATE _store.binning SET format = NULL, source_sha256 = NULL, is_joint = false"
        )
    return snapshot(db)


@pytest.mark.parametrize(("kind", "seed"), [("genome", 0), ("plasmid", 1), ("taxon", 2)])
def test_random_commands_give_what_the_final_state_gives(db, write, kind, seed):
    write_dump(write)
    study = Study(db, kind, write, random.Random(seed))
    commands = [
        *[study.set_truth, study.set_run, study.set_long_table] * 2,
        *[study.set_joint_run, study.merge_run, study.remove_run, study.set_scoring],
    ]
    study.rng.shuffle(commands)
    for command in [study.set_run, *commands, study.dump_and_restore, study.set_run]:
        command()
    assert without_provenance(study.db) == without_provenance(study.built_directly())

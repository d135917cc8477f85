import errno
import random
from pathlib import Path
from threading import Event

import pytest

from benchmarks.simulate_reads import simulate_reads
from binstore.errors import BinstoreError
from binstore.operations.clame import bin_files, storing
from tests.support.basics import members

# Pairs within each of two genomes, a few chimeras of both, and one read without a mate.
ONE, TWO = (simulate_reads(3000, [depth], copies=0, seed=depth)[0] for depth in (20, 60))
PAIRS = [
    *zip(ONE[4::2], ONE[5::2], strict=True),
    *zip(TWO[4::2], TWO[5::2], strict=True),
    *zip(ONE[:3], TWO[:3], strict=True),
]
R1, R2 = (
    [
        f"@p{n} {mate}:N:0:AC\tRX:Z:G\n{pair[mate - 1].decode()}\n+\n{'I' * 150}\n"
        for n, pair in enumerate(PAIRS)
    ]
    for mate in (1, 2)
)
SINGLE = f"@single\n{TWO[3].decode()}\n+\n{'#' * 150}\n"
INTERLEAVED = [record for pair in zip(R1, R2, strict=True) for record in pair]
LAYOUTS = {
    "two files": [[*R1, SINGLE], R2],
    "lanes": [R1[:300], R1[300:], R2[:300], R2[300:], [SINGLE]],
    "interleaved": [[SINGLE, *INTERLEAVED]],
    "shuffled": [random.Random(0).sample([SINGLE, *INTERLEAVED], len(INTERLEAVED) + 1)],
}


def files_of(layout, write):
    return [write(f"{n}.fastq", "".join(records)) for n, records in enumerate(LAYOUTS[layout])]


def records_in(path):
    lines = Path(path).read_text().splitlines(keepends=True)
    return ["".join(lines[n : n + 4]) for n in range(0, len(lines), 4)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_mates_share_a_bin_and_are_written_in_step(layout, db, write, cli, monkeypatch):
    monkeypatch.setattr(bin_files, "MAX_BUFFER", 1)
    options = "--dataset", "d", "--run", "c", "--min-size", 100, "--fastq", "bins"
    assert f"({len(PAIRS)} pairs)" in cli("clame", *options, *files_of(layout, write)).stderr
    bins = members(db)
    assert [*map(len, map(bins.get, ["bin_1", "bin_2"]))] == [len(TWO) - 3, len(ONE) + 2]
    for label, names in bins.items():
        numbers = [int(name[1:-2]) for name in names if name.endswith("/1")]
        assert {f"p{n}/2" for n in numbers} == {name for name in names if name.endswith("/2")}
        written = zip(*(records_in(f"bins/{label}_R{n}.fastq") for n in (1, 2)), strict=True)
        assert sorted(written) == sorted((R1[n], R2[n]) for n in numbers)
    assert records_in("bins/bin_1.fastq") == [SINGLE]
    assert not Path("bins/bin_2.fastq").exists()


def test_fasta_files_have_the_names_that_are_stored(db, write):
    db.clame("d", "c", files_of("two files", write), min_size=100, fasta="bins")
    db.ingest("d", {"files": "bins"})
    assert members(db, "files") == members(db, "c")
    assert Path("bins/bin_2.fasta").read_text().startswith(">p0/1 1:N:0:AC\tRX:Z:G\n")


def test_the_papers_method_ignores_mates_so_parted_ones_are_written_singly(db, write):
    db.clame("d", "c", files_of("two files", write), preset="paper", min_size=100, fastq="bins")
    assert R1[-1] in records_in("bins/bin_2.fastq")
    assert R2[-1] in records_in("bins/bin_1.fastq")
    assert len(records_in("bins/bin_1_R1.fastq")) == len(records_in("bins/bin_1_R2.fastq"))


def test_single_reads_that_only_share_their_numbers_are_not_kept_together(db, write, caplog):
    one, two = (simulate_reads(6000, [depth], copies=0, seed=depth)[0] for depth in (20, 40))
    reads = [read.decode() for read in random.Random(0).sample(one + two, len(one + two))]
    files = [
        write(name, "".join(f"@r{n}\n{read}\n+\n{'I' * 150}\n" for n, read in enumerate(half)))
        for name, half in {"a.fastq": reads[::2], "b.fastq": reads[1::2]}.items()
    ]
    assert db.clame("d", "c", files, min_size=100, fastq="bins").n_pairs == 0
    assert "taken for single reads" in caplog.text
    written = {path.name: set(path.read_bytes().split()[1::4]) for path in Path("bins").iterdir()}
    assert written.keys() == {"bin_1.fastq", "bin_2.fastq"}
    assert written["bin_1.fastq"] <= set(two)
    assert written["bin_2.fastq"] <= set(one)


def test_a_failure_while_writing_leaves_no_file_and_no_run(small, write, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(bin_files, "_reorder", fill_the_disk)
    before, files = small.path.read_bytes(), files_of("shuffled", write)
    with pytest.raises(BinstoreError, match="fastq cannot be written: No space"):
        small.clame("new", "c", files, min_size=100, fasta="out/fasta", fastq="out/fastq")
    assert small.path.read_bytes() == before
    assert not Path("out").exists()


def test_a_failure_while_storing_stops_the_writing_and_leaves_no_file(db, write, monkeypatch):
    has_started = Event()

    def write_for_ever(folder, _):
        while True:
            (folder / "bin_1.fasta").touch()
            has_started.set()
            yield

    def refuse(*_):
        has_started.wait()
        raise BinstoreError("refused", "Try again.")

    monkeypatch.setattr(bin_files, "_write_fasta", write_for_ever)
    monkeypatch.setattr(storing, "store_run", refuse)
    with pytest.raises(BinstoreError, match="refused"):
        db.clame("d", "c", files_of("two files", write), fasta="bins")
    assert not Path("bins").exists()


def test_a_folder_that_cannot_be_made_is_refused_before_the_reads_are_read(db, write):
    with pytest.raises(BinstoreError, match="bins cannot be written"):
        db.clame("d", "c", write("reads", ">cut short\nA>"), fasta="reads/bins")

"""What a binning is made from, and what is stored about one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from binstore.errors import InputError
from binstore.formats.chunks import Chunk
from binstore.store import Session

ROLES = ("contigs", "truth", "run")
"""In the order of loading: each is read against the contigs of those before it."""

Naming = Literal["typed", "pattern", "file"]


class Aligned(NamedTuple):
    """Where the contigs of a truth lie on its genomes, as queries."""

    alignments: str
    """line, contig_id and length (from the view ``sample_contig``), genome, sequence, start, stop,
    contig_start and contig_stop. A contig that lies on no genome has NULLs."""
    sequences: str
    """genome, sequence and length (or NULL)."""
    genomes: str = "SELECT '' AS genome, '' AS genome_group, '' AS taxon, [''] AS clades LIMIT 0"
    min_part: float = 80
    min_aligned: float = 0
    """The percentages by which contigs are labelled; see ``metrics.contig_parts.labels``."""


@dataclass(eq=False)
class Source:
    """A file, a folder or ready rows, with the names that the command gives it."""

    role: str
    path: Path | None
    """The file or folder, as messages and provenance name it."""
    files: Sequence[Path] = ()
    """What is read, and hashed."""
    is_file_per_bin: bool = False
    sample: str | None = None
    chosen_samples: Sequence[str] = ()
    """Those of --sample, where no pattern or sheet names the sample. They pick from the file."""
    assembly: str | None = None
    run: str = ""
    naming: Naming = "typed"
    """Where the run's name is from: typed by the user, a pattern's placeholders, or the file."""
    tool: str | None = None
    version: str | None = None
    parameters: Mapping[str, str] | None = None
    """A tool, version or parameter that is not given stays as stored. An empty one is cleared."""
    parent: str | None = None
    failed: bool = False
    has_memberships: bool = True
    """False for a run that is known only from a report on its bins."""
    chunks: Iterable[Chunk] | None = None
    """Rows that binstore made, to load in place of the files."""
    query: str | None = None
    """The same as SQL, with the columns contig, bin (NULL if unbinned) and length (or NULL)."""
    format: str | None = None
    """What made the rows of the query."""
    aligned: Aligned | None = None
    """For a truth whose query only lists the contigs: the alignments that label them."""

    @property
    def is_labelled(self) -> bool:
        return self.naming != "file"

    @property
    def is_computed(self) -> bool:
        """Its rows depend on more than its files, so it is never skipped as unchanged."""
        return self.chunks is not None or self.query is not None or not self.has_memberships

    @property
    def origin(self) -> Path:
        """What messages call it."""
        return self.path or Path(f"<{self.run}>")

    @property
    def absolute_path(self) -> str | None:
        """What is stored as its place. Path.absolute would take five times as long."""
        return os.path.join(os.getcwd(), self.path).removesuffix("/.") if self.path else None  # noqa: PTH109, PTH118

    def error(self, cause: str, fix: str) -> InputError:
        return InputError(self.origin, None, cause, fix)


class Place(NamedTuple):
    """One assembly of a sample."""

    sample: str
    assembly: str | None

    def __str__(self) -> str:
        of_assembly = f" (assembly {self.assembly!r})" if self.assembly else ""
        return f"sample {self.sample!r}{of_assembly}"


class StoredBinning(NamedTuple):
    """The columns of ``_store.binning`` that decide what an ingest does with a binning."""

    binning_id: int
    sample_id: int
    sample: str
    assembly: str | None
    role: str
    run: str
    failed: bool
    has_memberships: bool
    tool: str | None
    version: str | None
    parameters: dict[str, str]
    parent: str | None
    wall_seconds: float | None
    format: str | None
    source_path: str | None
    source_sha256: str | None
    fingerprint: str | None
    options: str | None
    had_reference: bool | None
    n_siblings: int

    @property
    def place(self) -> Place:
        return Place(self.sample, self.assembly)


def stored_binnings(session: Session, dataset: str) -> list[StoredBinning]:
    rows = session.rows(
        f"""SELECT {", ".join(StoredBinning._fields)}
        FROM _store.binning JOIN _store.sample USING (sample_id)
        WHERE dataset = $dataset ORDER BY binning_id""",
        dataset=dataset,
    )
    return [*map(StoredBinning._make, rows)]


def spoken_of(role: str, run: str) -> str:
    return f"run {run!r}" if role == "run" else f"the {role}"

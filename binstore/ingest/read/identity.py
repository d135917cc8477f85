"""Telling by content which sources the dataset already holds."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from binstore.formats.text import sha256
from binstore.ingest.options import ReadOptions, from_json, to_json
from binstore.ingest.sources import Source, StoredBinning

_N_THREADS = min(4, os.process_cpu_count() or 1)
_SMALL_BYTES = 100_000
_NO_OPTIONS = ReadOptions()


class Identity(NamedTuple):
    """All that decides the rows of a source."""

    content: Callable[[], str | None]
    """Waits for its hash. With nothing stored to compare it with, the reading goes on meanwhile."""
    fingerprint: str | None
    """The names that the command gives it."""
    options: ReadOptions
    """Those of the command, with the earlier ones that it keeps."""
    kept_options: ReadOptions
    has_reference: bool
    """Bare columns and prefixes are told by the known contigs, so a first truth renews the runs."""
    stored: Sequence[StoredBinning]
    """Its binnings, if all of them are stored as they would be read now."""
    is_reread: bool = False

    @property
    def sha256(self) -> str | None:
        return self.content()


def identify(
    sources: Sequence[Source], options: ReadOptions, stored: Sequence[StoredBinning], reread: bool
) -> dict[Source, Identity]:
    """Hash the sources. The same content keeps its earlier options, unless it is to be reread."""
    roles = {binning.role for binning in stored} | {source.role for source in sources}
    has_runs = any(source.role == "run" for source in sources)
    files = [*source.files for source in sources]
    background = ThreadPoolExecutor(1)
    hashes = background.submit(_hash_sources, sources, files)
    background.shutdown(wait=False)
    if _are_small(files):  # Beside the reading, their hashing would only fight for the GIL.
        wait([hashes])
    by_fingerprint, by_run = defaultdict(list), defaultdict(list)
    for binning in stored:
        by_fingerprint[binning.source_sha256, binning.fingerprint].append(binning)
        by_run[binning.source_sha256, binning.run, binning.sample].append(binning)

    def identity(source: Source) -> Identity:
        def content() -> str | None:
            return hashes.result()[source]

        own = options.bearing_on(source, has_runs=has_runs)
        has_reference = source.role != "run" or roles != {"run"}
        kept = _NO_OPTIONS
        if source.is_computed:
            return Identity(content, None, own, kept, has_reference, ())
        fingerprint = _fingerprint(source)
        known = content() if stored else None
        same = by_fingerprint.get((known, fingerprint), [])
        earlier = same or by_run.get((known, source.run, source.sample or stored_sample), [])
        if earlier and not reread and (before := from_json(earlier[-1].options)) != own:
            own, kept = own.filled_from(before), before.left_out_of(own)
        reading = to_json(own), has_reference, len(same)
        is_stored = not reread and all(
            (binning.options, binning.had_reference, binning.n_siblings) == reading
            for binning in same
        )
        unchanged = same if is_stored else ()
        return Identity(content, fingerprint, own, kept, has_reference, unchanged, reread)

    stored_sample = stored[0].sample if stored else ""
    identities = {source: identity(source) for source in sources}
    # Of a sample's lists of contigs the last has the last word, so they are read again together.
    lists = [source for source in sources if source.role == "contigs"]
    renewed = {source.sample for source in lists if not identities[source].stored}
    return identities | {s: identities[s]._replace(stored=()) for s in lists if s.sample in renewed}


def _fingerprint(source: Source) -> str:
    names = {
        "assembly": source.assembly,
        "failed": source.failed,
        "label" if source.is_labelled else "name": source.run,
        "role": source.role,
        "sample": source.sample or source.chosen_samples,
    }
    return json.dumps({name: value for name, value in names.items() if value})


def _are_small(files: Sequence[Path]) -> bool:
    """Judge by a hundred or so of them."""
    sizes = [path.stat().st_size for path in files[:: 1 + len(files) // 100] if path.is_file()]
    return sum(sizes) <= _SMALL_BYTES * len(sizes)


def _hash_sources(sources: Sequence[Source], files: Sequence[Path]) -> dict[Source, str | None]:
    """Hash the sources' files in a few threads, each of which takes its share in one go."""
    hashes = [""] * len(files)

    def hash_share(first: int) -> None:
        hashes[first::_N_THREADS] = map(sha256, files[first::_N_THREADS])

    with ThreadPoolExecutor(_N_THREADS) as pool:
        list(pool.map(hash_share, range(_N_THREADS)))
    in_order = iter(hashes)
    return {source: _content(source, [*islice(in_order, len(source.files))]) for source in sources}


def _content(source: Source, hashes: Sequence[str]) -> str | None:
    """Return the hash of a file, or of the names and hashes of several."""
    if len(hashes) == 1 and not source.is_file_per_bin:
        return hashes[0]
    listing = "".join(f"{h}  {path.name}\n" for h, path in zip(hashes, source.files, strict=True))
    return hashlib.sha256(listing.encode(errors="replace")).hexdigest() if listing else None

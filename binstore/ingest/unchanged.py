"""Telling by content which sources the database already holds."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from binstore.formats.text import sha256
from binstore.ingest.parts import Reading
from binstore.ingest.sources import Source
from binstore.store import Record, Session

_WORTH_A_THREAD = 1 << 20


class Identity(NamedTuple):
    sha256: str | None
    fingerprint: str | None
    """Covers all that decides the rows: the content, the labels and the options."""


def identify(
    sources: Sequence[Source], reading: Reading, has_reference: bool
) -> dict[Source, Identity]:
    """Hash the sources. Runs are read against the known contigs, so a first truth renews them."""
    files = {path for source in sources for path in source.files}
    large = [path for path in files if path.stat().st_size > _WORTH_A_THREAD]
    with ThreadPoolExecutor(4) as pool:
        hashes = dict(zip(large, pool.map(sha256, large), strict=True))
    hashes |= {path: sha256(path) for path in files - hashes.keys()}

    choices = {role: repr(reading.bearing_on(role)) for role in {source.role for source in sources}}

    def identity(source: Source) -> Identity:
        listing = "".join(f"{hashes[path]}  {path.name}\n" for path in source.files)
        is_one_file = len(source.files) == 1 and not source.is_file_per_bin
        content = hashes[source.files[0]] if is_one_file else _hash(listing)
        facts = [content, source.role, source.sample, source.failed, choices[source.role]]
        if source.role == "run":
            facts += [source.run, source.named_tool.name, has_reference]
        return Identity(
            content if source.files else None,
            None if source.chunks is not None else _hash(repr(facts)),
        )

    return {source: identity(source) for source in sources}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def stored_as(
    session: Session, dataset: str, identities: dict[Source, Identity]
) -> dict[Source, list[Record]]:
    """Return the sources that are stored whole, each with its binnings."""
    binnings = defaultdict(list)
    for binning in session.records(
        """SELECT fingerprint, binning_id, n_siblings, sample, role, run
        FROM _store.binning JOIN _store.sample USING (sample_id)
        WHERE dataset = $dataset AND fingerprint IS NOT NULL""",
        dataset=dataset,
    ):
        binnings[binning["fingerprint"]].append(binning)
    stored = {source: binnings[fingerprint] for source, (_, fingerprint) in identities.items()}
    whole = {source for source, own in stored.items() if own and len(own) == own[0]["n_siblings"]}
    # Of a sample's contig lists the last has the last word, so they are read again together.
    renewed = {source.sample for source in stored.keys() - whole if source.role == "contigs"}
    return {
        source: own
        for source, own in stored.items()
        if source in whole and not (source.role == "contigs" and source.sample in renewed)
    }

"""Telling by content which sources the database already holds."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from binstore.formats.text import sha256
from binstore.ingest.parts import Reading
from binstore.ingest.sources import Source
from binstore.store import Session

_WORTH_A_THREAD = 1 << 20


class Identity(NamedTuple):
    sha256: str | None
    fingerprint: str | None
    """Covers all that decides the rows: the content, the labels and the options."""


def identify(sources: Sequence[Source], reading: Reading) -> dict[Source, Identity]:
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
        options = choices[source.role]
        facts = listing, source.role, source.sample, source.run, source.failed, options
        return Identity(
            content if source.files else None,
            None if source.chunks is not None else _hash(repr(facts)),
        )

    return {source: identity(source) for source in sources}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def stored_as(
    session: Session, dataset: str, identities: dict[Source, Identity]
) -> dict[Source, list[int]]:
    """Return the sources that are stored whole, each with its binnings."""
    binnings, n_expected = defaultdict(list), {}
    for fingerprint, binning_id, n_siblings in session.rows(
        """SELECT fingerprint, binning_id, n_siblings
        FROM _store.binning JOIN _store.sample USING (sample_id)
        WHERE dataset = $dataset AND fingerprint IS NOT NULL""",
        dataset=dataset,
    ):
        binnings[fingerprint].append(binning_id)
        n_expected[fingerprint] = n_siblings
    return {
        source: binnings[fingerprint]
        for source, (_, fingerprint) in identities.items()
        if len(binnings[fingerprint]) == n_expected.get(fingerprint)
    }

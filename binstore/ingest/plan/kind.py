"""Settling what a dataset's bins stand for."""

from collections.abc import Sequence

from binstore.errors import BinstoreError, require_known
from binstore.ingest.read.pending import PendingBinning
from binstore.ingest.sources import StoredBinning
from binstore.metrics.kinds import KINDS


def settle_kind(
    dataset: str,
    asked: str | None,
    present: str | None,
    stored: Sequence[StoredBinning],
    pending: Sequence[PendingBinning],
) -> str:
    """Return the kind. That of a dataset with no more than contigs is still open."""
    if pending and (asked or present == "genome") and all(old.role == "contigs" for old in stored):
        present = None
    if asked and present and asked != present:
        cause = f"{dataset!r} is a {present} dataset, not a {asked} one"
        raise BinstoreError(cause, "Choose another name with --dataset, or remove it first.")
    telling = [binning for binning in pending if binning.layout.format.kind]
    kind = str(present or asked or (telling[0].layout.format.kind if telling else "genome"))
    require_known("kind", kind, [*KINDS])
    for binning in telling:
        if (known := binning.layout.format).kind != kind:
            raise binning.source.error(
                f"{known.name} files hold {known.kind}s, but {dataset!r} is a {kind} dataset",
                f"Load it into a dataset of its own, with --kind {known.kind}.",
            )
    return kind

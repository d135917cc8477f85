"""Attaching to bins the quality that other programs estimated for them."""

from collections import defaultdict
from collections.abc import Sequence

from binstore.errors import BinstoreError, gathering
from binstore.formats.estimates import read_estimates
from binstore.formats.folder import bin_name
from binstore.ingest.attachments import Attachment, Scope, find_files, named_run, stored_runs
from binstore.ingest.descriptions import compare_names
from binstore.store import Session


def attach_estimates(
    session: Session, scope: Scope, texts: Sequence[str], errors: list[BinstoreError]
) -> list[Attachment]:
    """Store the estimates that the files give, and add what is wrong with them to the errors."""
    runs = stored_runs(session, scope)
    attached = []
    for file in find_files(texts, runs, scope, errors):
        with gathering(errors):
            attached.append(Attachment("quality", file.path, named_run(runs, file)))
    owners = [(path, run.binning_id) for _, path, run in attached]
    bins: dict[int, dict[str, str]] = defaultdict(dict)
    for binning_id, name in session.rows(
        """SELECT binning_id, bin FROM _store.bin
        WHERE binning_id IN (SELECT unnest($ids::INTEGER[]))""",
        ids=[binning_id for _, binning_id in owners],
    ):
        bins[binning_id][bin_name(name)] = name
    found: dict[tuple[int, str], list[float]] = {}
    for path, binning_id in owners:
        with gathering(errors):
            estimates, known = read_estimates(path), bins[binning_id]
            compare_names(path, "bin", [estimate.bin for estimate in estimates], known)
            found |= {(binning_id, known[name]): rest for name, *rest in estimates if name in known}
    columns = "binning_id", "bin", "estimated_completeness", "estimated_contamination"
    records = [dict(zip(columns, [*key, *values], strict=True)) for key, values in found.items()]
    ids = [binning_id for _, binning_id in owners]
    for table in ("bin_estimate", "bin_report"):
        session.run(
            f"DELETE FROM _store.{table} WHERE binning_id IN (SELECT unnest($ids::INT[]))", ids=ids
        )
    session.insert("_store.bin_estimate", [record | {"program": "other"} for record in records])
    session.insert("_store.bin_report", [{"binning_id": key, "program": "other"} for key in ids])
    return attached

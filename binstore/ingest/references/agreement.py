"""The assemblies of a sample compete, so they must be measured against the same genomes."""

from collections.abc import Sequence

from binstore.errors import BinstoreError, examples
from binstore.ingest.plan.changes import Change
from binstore.log import note
from binstore.store import Session

_DISPUTED = """
    WITH genome AS (
        SELECT sample, sample_id, bin AS genome, sum(length) AS size_bp
        FROM _store.reference_sequence
        JOIN _store.bin USING (binning_id, bin_id)
        JOIN _store.binning USING (binning_id)
        JOIN _store.sample USING (sample_id)
        WHERE dataset = $dataset AND sample IN (FROM unnest($samples)) AND length IS NOT NULL
        GROUP BY ALL
    ),
    in_assemblies AS (SELECT sample, genome, size_bp, count(*) AS n FROM genome GROUP BY ALL)
    SELECT sample, list(DISTINCT genome ORDER BY genome)
    FROM in_assemblies
    JOIN (SELECT sample, count(DISTINCT sample_id) AS n_all FROM genome GROUP BY 1) USING (sample)
    WHERE n < n_all
    GROUP BY sample ORDER BY sample"""


def check_same_genomes(session: Session, dataset: str, changes: Sequence[Change]) -> None:
    """Refuse a new assembly with other genomes. Stored ones may be given new genomes one by one."""
    truths = [change for change in changes if change.role == "truth"]
    if not truths:
        return
    renewed = {change.sample for change in truths if change.action != "add"}
    samples = sorted({change.sample for change in truths})
    for sample, genomes in session.rows(_DISPUTED, dataset=dataset, samples=samples):
        cause = (
            f"the assemblies of sample {sample!r} differ in their reference genomes "
            f"({examples(genomes)}), so their scores cannot be compared"
        )
        if sample not in renewed:
            fix = "Give the same --references, or first make the stored truths with the new ones."
            raise BinstoreError(cause, fix)
        note(f"{cause}. Make the truths of the others with these --references too.")

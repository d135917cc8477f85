"""The binnings that are to be refined: one run, in each of its samples and assemblies."""

from typing import NamedTuple

from binstore.errors import BinstoreError, require_known
from binstore.ingest.sources import Place
from binstore.store import Session


class Parent(NamedTuple):
    binning_id: int
    sample_id: int
    sample: str
    assembly: str | None
    run: str
    tool: str | None
    version: str | None
    parameters: dict[str, str]
    failed: bool
    n_members: int

    @property
    def place(self) -> Place:
        return Place(self.sample, self.assembly)


def find_parents(
    session: Session, dataset: str, run: str, sample: str | None, assembly: str | None
) -> list[Parent]:
    session.require(dataset=dataset, sample=sample, run=run)
    rows = session.rows(
        f"""SELECT {", ".join(Parent._fields[:-1])}, coalesce(n_members, 0)
        FROM _store.named_binning
        LEFT JOIN (SELECT binning_id, count(*) AS n_members FROM _store.membership GROUP BY ALL)
            USING (binning_id)
        WHERE dataset = $dataset AND role = 'run' AND run = $run AND has_memberships
        ORDER BY sample, assembly""",
        dataset=dataset,
        run=run,
    )
    parents = [*map(Parent._make, rows)]
    if not parents:
        cause = f"run {run!r} is known only from a report, which does not list its contigs"
        raise BinstoreError(cause, "Ingest its bins first.")
    parents = [parent for parent in parents if sample in (None, parent.sample)]
    if not parents:
        raise BinstoreError(f"sample {sample!r} has no bins of run {run!r}", "See the view `runs`.")
    if assembly is not None:
        require_known("assembly", assembly, sorted({p.assembly for p in parents if p.assembly}))
    return [parent for parent in parents if assembly in (None, parent.assembly)]

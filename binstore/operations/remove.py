"""Taking a run, sample, dataset or scoring out of the database."""

from binstore.errors import BinstoreError
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
from binstore.store.removal import delete_binnings, delete_emptied, forget_scores


def remove(
    store: Store,
    dataset: str | None = None,
    *,
    sample: str | None = None,
    assembly: str | None = None,
    run: str | None = None,
    scoring: str | None = None,
) -> int:
    """Remove the narrowest thing named. Return how many runs, once per sample, it touched.

    A dataset alone goes whole. A sample, assembly or run narrows that down, and a scoring is
    removed from that dataset or from all.
    """
    if scoring == "default" or (scoring and (sample or assembly or run)):
        fix = "The default scoring stays, and another is removed for whole datasets."
        raise BinstoreError(f"scoring {scoring!r} cannot be removed so", fix)
    if "" in (dataset, sample, assembly, run, scoring) or not (dataset or scoring):
        fix = "Give --dataset, and --sample or --run to remove less; or give --scoring."
        raise BinstoreError("nothing is named, or a name is empty", fix)
    with store.write() as session:
        session.require(dataset=dataset, sample=sample, assembly=assembly, run=run, scoring=scoring)
        chosen = session.rows(
            """SELECT binning_id, role = 'run' FROM _store.named_binning
            WHERE coalesce(dataset = $dataset, true) AND coalesce(sample = $sample, true)
                AND ($assembly IS NULL OR assembly = $assembly)
                AND ($run IS NULL OR (run = $run AND role = 'run'))""",
            dataset=dataset,
            sample=sample,
            assembly=assembly,
            run=run,
        )
        binnings = [binning_id for binning_id, _ in chosen]
        if scoring:
            _remove_scoring(session, scoring, dataset)
            forget_scores(session, binnings, scoring)
        elif not binnings:
            raise BinstoreError("nothing has all of these names", "See the view `runs`.")
        else:
            delete_binnings(session, binnings)
            delete_emptied(session)
        refresh(session)
    return sum(is_run for _, is_run in chosen)


def _remove_scoring(session: Session, scoring: str, dataset: str | None) -> None:
    if not session.value(
        """DELETE FROM _store.scoring
        WHERE scoring = $name AND ($dataset IS NULL OR dataset = $dataset)""",
        name=scoring,
        dataset=dataset,
    ):
        cause = f"scoring {scoring!r} is for all datasets"
        raise BinstoreError(cause, "Leave out --dataset to remove it from all of them.")

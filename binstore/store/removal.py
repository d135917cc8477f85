"""Deleting rows together with everything that hangs on them.

Tables name their owner by column, so a new table needs no code here.
"""

from collections.abc import Sequence

from binstore.store.definition import table_columns
from binstore.store.session import Session, identifier

BINNING_KEYS = ("binning_id", "binning_a", "binning_b")


def delete_owned(
    session: Session,
    keys: Sequence[str],
    owners: Sequence[object],
    *,
    scores_only: bool = False,
    scoring: str | None = None,
) -> None:
    """Delete the rows whose key column holds one of the owners, or only their scores."""
    if not owners:
        return
    session.run("CREATE OR REPLACE TEMP TABLE doomed AS SELECT unnest($ids) AS id", ids=owners)
    of_scoring = "AND coalesce(scoring = $scoring, true)" if scores_only else ""
    for table, columns in table_columns(session).items():
        for key in set(keys) & set(columns):
            if "scoring" in columns or not scores_only:
                session.run(
                    f"""DELETE FROM _store.{identifier(table)}
                    WHERE {key} IN (FROM doomed) {of_scoring}""",
                    scoring=scoring,
                )


def forget_scores(session: Session, binnings: Sequence[int], scoring: str | None = None) -> None:
    """Drop what was computed for the binnings, so that they wait to be scored again."""
    delete_owned(session, BINNING_KEYS, binnings, scores_only=True, scoring=scoring)


def forget_scores_by_truth(session: Session, truths: Sequence[int]) -> None:
    """Drop the scores of the truths' runs. How runs compare with one another still holds."""
    judged = """SELECT binning_id FROM _store.named_binning
        SEMI JOIN _store.score USING (binning_id) WHERE truth_id IN (SELECT unnest($ids))"""
    runs = session.column(judged, ids=truths) if truths else []
    delete_owned(session, ["binning_id"], runs, scores_only=True)


def delete_binnings(session: Session, binnings: Sequence[int]) -> None:
    """Delete binnings, the scores that rest on them, and the contigs that only they named."""
    if not binnings:
        return
    session.run("CREATE OR REPLACE TEMP TABLE leaving AS SELECT unnest($ids) AS id", ids=binnings)
    forget_scores_by_truth(session, binnings)
    orphans = session.column(
        """WITH staying AS (
            SELECT binning_id, role FROM _store.binning
            WHERE binning_id NOT IN (FROM leaving) AND sample_id IN (
                SELECT sample_id FROM _store.binning WHERE binning_id IN (FROM leaving))
        ),
        -- The truth names nearly all contigs, which spares a look at the other runs.
        unlabelled AS MATERIALIZED (
            SELECT DISTINCT contig_id FROM _store.named_contig
            ANTI JOIN (FROM _store.membership JOIN staying USING (binning_id) WHERE role != 'run')
                USING (contig_id)
            WHERE binning_id IN (FROM leaving)
        )
        FROM unlabelled
        ANTI JOIN (
            FROM _store.named_contig JOIN staying USING (binning_id)
            SEMI JOIN unlabelled USING (contig_id)
        ) USING (contig_id)"""
    )
    delete_owned(session, ["contig_id"], orphans)
    delete_owned(session, BINNING_KEYS, binnings)


def delete_emptied(session: Session) -> None:
    """Delete the samples without a binning, and the datasets without a sample."""
    emptied = "SELECT sample_id FROM _store.sample ANTI JOIN _store.binning USING (sample_id)"
    delete_owned(session, ["sample_id"], session.column(emptied))
    emptied = "SELECT dataset FROM _store.dataset ANTI JOIN _store.sample USING (dataset)"
    delete_owned(session, ["dataset"], session.column(emptied))

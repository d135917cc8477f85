"""Keeping the stored scores current."""

from binstore.log import progress
from binstore.scoring.contingency import count_cells
from binstore.scoring.genome import genome_scores
from binstore.scoring.plasmid import plasmid_scores
from binstore.scoring.taxon import refer_to_truth, score_taxa
from binstore.store import Record, Session


def score_waiting_runs(session: Session) -> None:
    """Score every run that waits for it, under each scoring of its dataset."""
    waiting = session.records(
        """CREATE OR REPLACE TEMP TABLE waiting AS
        SELECT dataset, scoring, binning_id AS a, coalesce(truth_id, 0) AS b, sample_id
        FROM _store.named_binning
        JOIN scorings USING (dataset)
        ANTI JOIN _store.score USING (scoring, binning_id)
        WHERE role = 'run' AND NOT failed;

        FROM scorings JOIN _store.dataset USING (dataset)
        SEMI JOIN waiting USING (dataset, scoring) ORDER BY dataset, scoring"""
    )
    for settings in waiting:
        progress(f"scoring {settings['dataset']} ({settings['scoring']})")
        session.run(
            """CREATE OR REPLACE TEMP TABLE pair AS
            SELECT a, b, sample_id FROM waiting WHERE dataset = $dataset AND scoring = $scoring""",
            **settings,
        )
        score = score_taxa if settings["kind"] == "taxon" else _score
        score(session, settings)


def _score(session: Session, settings: Record) -> None:
    """Score the runs in the table ``pair``. Settings are a row of ``scorings`` and the kind."""
    is_plasmid = settings["kind"] == "plasmid"
    refer_to_truth(session, settings)
    count_cells(session, settings["min_length"])
    session.script(__package__, "overlaps.sql", **settings)
    if not is_plasmid and session.value("SELECT bool_or(NOT is_first) FROM true_size"):
        session.script(__package__, "shared_contigs.sql", **settings)
    session.script(__package__, "matches.sql", is_plasmid=is_plasmid, **settings)
    scorer = {"genome": genome_scores, "plasmid": plasmid_scores}.get(settings["kind"])
    scores = scorer(session, settings) if scorer else {}

    runs = session.records(
        """SELECT $scoring AS scoring, a AS binning_id, count(bin_id) AS n_bins
        FROM pair LEFT JOIN bin_match USING (a) GROUP BY a ORDER BY a""",
        **settings,
    )
    undefined = dict.fromkeys(next(iter(scores.values()), {}))
    session.insert("_store.score", [run | scores.get(run["binning_id"], undefined) for run in runs])

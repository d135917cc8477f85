"""The three answers at the top of a view: which run to use, how sure that is, where it fails."""

import json
from typing import NamedTuple

from markupsafe import Markup

from binstore.display.values import gaps, has_gaps
from binstore.display.verdicts import no_winner, under_other_rankings, why_undecided
from binstore.errors import counted
from binstore.metrics.catalog import RANKING_METRICS
from binstore.report.caveats import by_estimates, listed
from binstore.report.leaderboard import MetricColumn, score_column
from binstore.report.sources import Query
from binstore.report.views import ReportView
from binstore.report.weakness import weakness
from binstore.store import Session

_UNRANKED = (
    "This dataset has neither a truth nor quality estimates, so its runs are not ranked. "
    "binstore compare measures how far they agree."
)


class Answer(NamedTuple):
    question: str
    headline: str
    detail: str


class Verdict(NamedTuple):
    answers: list[Answer]
    remark: str = ""
    """Whether the winner holds under other rankings, or why there is none."""


def verdict(session: Session, view: ReportView) -> Verdict:
    if not view.leaderboard:
        return Verdict([], _UNRANKED)
    if nobody := no_winner(view.leaderboard):
        return Verdict([], nobody)
    if all(row["n_bins"] == 0 for row in view.leaderboard):
        return Verdict([], "No run has a bin, so there is no winner.")
    score = score_column(view)
    failing = _answer("Where it fails", [*weakness(view), *_worst_sample(session, view)])
    answers = [_best(view, score), _answer("How sure", _certainty(view, score)), failing]
    remarks = [_with_labels(under_other_rankings(view.leaderboard), view)]
    if view.metric.needs == "estimates":
        remarks = ["This ranking rests on estimates, not on a truth.", by_estimates(view), *remarks]
    return Verdict(answers, " ".join(filter(None, remarks)))


def _answer(question: str, parts: list[str]) -> Answer:
    headline, *sentences = parts
    return Answer(question, headline, Markup(" ").join(sentences))


def _link(subject: str, column: str, name: str) -> Markup:
    changes = json.dumps({"details": subject, column: name})
    return Markup('<a href="#" data-go="{}">{}</a>').format(changes, name)


def _best(view: ReportView, score: MetricColumn) -> Answer:
    best, *rest = view.leaderboard
    detail = f"{score.metric.label} {score.text(best, 'score')}"
    detail += f", the mean of {counted(view.n_samples, view.unit)}." if score.is_mean else "."
    if n_genomes := best["high_quality_genomes"]:
        sample = "finished sample" if has_gaps(best) else "sample"
        if score.is_mean:
            detail += f" It recovers {n_genomes:,.1f} high-quality genomes per {sample}"
        else:
            detail += f" It recovers {counted(int(n_genomes), 'high-quality genome')}"
        detail += ", as far as they were assembled." if not view.has_references else "."
    if equals := [row["entry"] for row in rest if row["rank"] == 1]:
        detail += f" {listed(equals)} {'has' if len(equals) == 1 else 'have'} the same score."
    elif rest and rest[0]["score"] is not None:
        detail += f" Next is {rest[0]['entry']} with {score.text(rest[0], 'score')}."
    return Answer(
        "Best run" if rest else "The only run", _link("run", "entry", best["entry"]), detail
    )


def _certainty(view: ReportView, score: MetricColumn) -> list[str]:
    """Return a headline for what the paired tests say of the best run, and sentences about it."""
    best, *rest = view.leaderboard
    if not best["resampled"]:
        return ["Not known", f"One {view.unit} gives nothing to resample."]
    ends = " to ".join(score.text(best, end) for end in ("score_low", "score_high"))
    interval = f"Its 95% interval, over the {best['resampled']}, is {ends}."
    if any(row["proven"] is False for row in view.leaderboard):
        interval += " Some scores are only upper bounds."
    if not (tested := [row for row in rest if row["resampled"]]):
        return ["Nothing to compare", interval]
    if tied := best["tied_with"]:
        reason = why_undecided(view.leaderboard)
        test = f"A paired test cannot tell it from {listed(tied)}."
        return ["Undecided" if reason else "Too close to call", test, reason or interval]
    others = tested[0]["entry"] if len(tested) == 1 else "every other run"
    if 1 < len(tested) < len(rest):
        others += " that has a score"
    return ["A clear lead", f"In a paired test it beats {others}.", interval]


def _with_labels(sentence: str, view: ReportView) -> str:
    """Call the other rankings' metrics what the page's columns call them."""
    for name in sorted(view.leaderboard[0]["other_ranks"] or (), key=len, reverse=True):
        sentence = sentence.replace(f" {name}", f" {RANKING_METRICS[name].label}")
    return sentence


def _worst_sample(session: Session, view: ReportView) -> list[str]:
    best = view.leaderboard[0]
    if has_gaps(best):
        return [f"Samples without a result: {gaps(best)}."]
    if view.n_samples == 1 or view.is_overall:
        return []
    samples = Query("worst-sample").fetch(session, view).columns["sample"]
    sentence = Markup("The worst sample of {} is {}.")
    return [sentence.format(best["entry"], _link("sample", "sample", name)) for name in samples]

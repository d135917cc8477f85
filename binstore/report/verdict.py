"""The three answers at the top of a sheet: which run to use, how sure that is, where it fails."""

from typing import NamedTuple

from binstore.display.summary import gaps, has_gaps
from binstore.errors import counted
from binstore.metrics.catalog import METRICS
from binstore.report.caveats import listed
from binstore.report.figures import query_file, with_metric
from binstore.report.leaderboard import Column, score_column
from binstore.report.sheets import Sheet
from binstore.store import Record, Session

_NEGLIGIBLE, _NOTABLE = 0.0005, 0.02
_FAULTS = {
    "purity_bp": ("Mixed bins", "of the bp that it bins lie in another genome's bin"),
    "completeness_bp": ("Incomplete genomes", "of the genomes' bp lie outside their best bin"),
    "splits": ("Mixed plasmids", "Splitting bins that mix plasmids"),
    "joins": ("Scattered plasmids", "Joining the parts of scattered plasmids"),
    "extra": ("Extra contigs", "Binning contigs that the plasmids lack"),
    "missing": ("Missing contigs", "Leaving out contigs of the plasmids"),
}
_TAXON_FAULTS = {
    "purity_bp": ("Wrong taxa", "of the bp that it assigns at this rank go to the wrong taxon"),
    "completeness_bp": ("Taxa left unfound", "of the bp do not get their taxon at this rank"),
}


class Answer(NamedTuple):
    question: str
    headline: str
    detail: str


def verdict(session: Session, sheet: Sheet) -> list[Answer]:
    if not any(row["n_bins"] for row in sheet.board) or sheet.board[0]["score"] is None:
        return []
    score = score_column(sheet)
    headline, *details = _weakness(sheet)
    details += _worst_sample(session, sheet)
    weakness = Answer("Where it fails", headline, " ".join(details))
    return [_best(sheet, score), _certainty(sheet, score), weakness]


def _best(sheet: Sheet, score: Column) -> Answer:
    best, *rest = sheet.board
    detail = f"{score.metric.label} {score.text(best, 'score')}"
    detail += f", the mean of {counted(sheet.n_samples, 'sample')}." if score.is_mean else "."
    if n_genomes := best["high_quality_genomes"]:
        found = f"{n_genomes:,.1f} high-quality genomes per {'finished ' * has_gaps(best)}sample"
        found = found if score.is_mean else counted(int(n_genomes), "high-quality genome")
        detail += f" It recovers {found}."
    if equals := [row["run"] for row in rest if row["rank"] == 1]:
        detail += f" {listed(equals)} {'has' if len(equals) == 1 else 'have'} the same score."
    elif rest and rest[0]["score"] is not None:
        detail += f" Next is {rest[0]['run']} with {score.text(rest[0], 'score')}."
    return Answer("Best run" if rest else "The only run", best["run"], detail)


def _certainty(sheet: Sheet, score: Column) -> Answer:
    best, *rest = sheet.board
    if not best["resampled"]:
        return Answer("How sure", "Not known", "One sample gives nothing to resample.")
    ends = " to ".join(score.text(best, end) for end in ("score_low", "score_high"))
    interval = f"Its 95% interval, over the {best['resampled']}, is {ends}."
    if any(row["proven"] is False for row in sheet.board):
        interval += " Some scores are only upper bounds."
    if not (tested := [row for row in rest if row["resampled"]]):
        return Answer("How sure", "Nothing to compare", interval)
    if tied := best["tied_with"]:
        test = f"A paired test cannot tell it from {listed(tied)}."
        return Answer("How sure", "Too close to call", f"{test} {interval}")
    others = tested[0]["run"] if len(tested) == 1 else "every other run"
    others += " that has a score" * (1 < len(tested) < len(rest))
    return Answer("How sure", "A clear lead", f"In a paired test it beats {others}. {interval}")


def _weakness(sheet: Sheet) -> list[str]:
    """Return a headline for the best run's largest loss, and sentences about it."""
    best = sheet.board[0]
    if not (losses := _losses(sheet.kind, best)):
        return ["No bins", "It binned nothing that the truth labels."]
    worst = max(losses, key=lambda name: losses[name])
    if (best["n_failed"] + best["n_missing"]) / best["n_samples"] > losses[worst]:
        return ["Samples without a result", "These cost it more than its errors do."]
    if losses[worst] < _NEGLIGIBLE:
        return ["No fault found", "What it finished agrees with the truth."]
    headline, cause = (_TAXON_FAULTS if sheet.kind == "taxon" else _FAULTS)[worst]
    if sheet.kind == "plasmid":
        hedge = "about " if best["proven"] is False else ""
        share = losses[worst] / best["dissimilarity"]
        size = f"{cause} makes {hedge}{share:.0%} of its dissimilarity."
    else:
        size = f"{losses[worst]:.1%} {cause}."
    return [headline, size, *_rival(sheet, worst)]


def _worst_sample(session: Session, sheet: Sheet) -> list[str]:
    best = sheet.board[0]
    if lacking := gaps(best):
        return [f"Samples: {lacking}."]
    if sheet.n_samples == 1:
        return []
    sql = with_metric(query_file("worst-sample"), sheet)
    samples = session.column(sql, **sheet.values, run=best["run"])
    return [f"The worst sample of {best['run']} is {sample}." for sample in samples]


def _losses(kind: str, row: Record) -> dict[str, float]:
    """Say how far from perfect a run is in each way that it can fail."""
    if kind == "plasmid":
        parts = ("splits", "joins", "extra", "missing")
        return {name: row[name] for name in parts if row[name] is not None}
    return {name: 1 - row[name] for name in _TAXON_FAULTS if row[name] is not None}


def _rival(sheet: Sheet, metric: str) -> list[str]:
    """Name the run of the better half that does best in this respect, if it is clearly better."""
    best, *rest = sheet.board[: max(2, len(sheet.board) // 2)]
    contenders = [best, *(row for row in rest if not has_gaps(row))]
    losses = [(_losses(sheet.kind, row).get(metric, 1), row) for row in contenders]
    least, rival = min(losses, key=lambda pair: pair[0])
    if losses[0][0] - least < _NOTABLE:
        return []
    return [f"{rival['run']} does better on {METRICS[metric].label.split()[0].lower()}."]

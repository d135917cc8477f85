"""A leaderboard cut down to what fits a terminal or a paper."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from binstore.display import verdicts
from binstore.display.values import bound, declared, gaps, has_gaps, number, span
from binstore.errors import counted
from binstore.metrics.kinds import ranked_as
from binstore.ranking.selection import first_shown
from binstore.store import Record
from binstore.taxonomy.lineage import RANKS

Columns = dict[str, list[str]]
Criteria = Mapping[tuple[str, str], Record]
"""The rows of mag_criteria, by dataset and scoring."""


class Summary(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    legend: list[str]

    @classmethod
    def of(cls, title: str, columns: Columns, legend: Sequence[str]) -> Summary:
        """Leave out the columns and the sentences that are empty."""
        shown = {name: cells for name, cells in columns.items() if any(cells)}
        rows = [[*row] for row in zip(*shown.values(), strict=True)]
        return cls(title, [*shown], rows, [*filter(None, legend)])


def summaries(leaderboard: Sequence[Record], criteria: Criteria) -> list[Summary]:
    """Make a table of each dataset and scoring."""
    tables = []
    for key, rows in groupby(leaderboard, lambda row: (row["dataset"], row["scoring"])):
        shown, choice = _at_one_rank([*rows])
        tables.append(_summary(shown, [*on_estimates(shown[0], criteria.get(key)), choice]))
    return tables


def overall_summaries(leaderboard: Sequence[Record], criteria: Criteria) -> list[Summary]:
    """Make a table of run by dataset for each set of datasets that are ranked together."""
    tables = []
    for _, rows in groupby(leaderboard, lambda row: (row["kind"], row["scoring"], row["metric"])):
        shown, choice = _at_one_rank([*rows])
        best = shown[0]
        limits = [
            sentence
            for dataset in best["dataset_scores"]
            for sentence in on_estimates(best, criteria.get((dataset, best["scoring"])))
        ]
        tables.append(_overall_summary(shown, [*dict.fromkeys(limits), choice]))
    return tables


def _at_one_rank(rows: list[Record]) -> tuple[list[Record], str]:
    ranks = [rank for rank in RANKS if any(row["taxon_rank"] == rank for row in rows)]
    if len(ranks) < 2:
        return rows, ""
    shown = [row for row in rows if row["taxon_rank"] == first_shown(ranks)]
    return shown, f"--rank chooses from: {', '.join(ranks)}."


def _summary(rows: list[Record], more_legend: Sequence[str]) -> Summary:
    best = rows[0]
    metric, kind = best["metric"], ranked_as(best["kind"], best["metric"])
    is_grouped = "replicates" in best
    is_mean = best["n_samples"] > 1 or is_grouped
    table = _places(rows, is_mean)
    if is_grouped:
        table["runs"] = [str(len(row["replicates"])) for row in rows]
        table["sd of runs"] = [number(row["replicate_sd"], metric, True) for row in rows]
    for title, name in kind.headline.items():
        if name != metric:
            table[title] = [bound(row, name) + number(row[name], name, is_mean) for row in rows]
    if any(row["unlabelled_seq"] for row in rows):
        table["labelled"] = [_percent(row["unlabelled_seq"], of_the_rest=True) for row in rows]
    table["overlap"] = [_percent(row["overlap_seq"] or None) for row in rows]
    table["gaps"] = [gaps(row) for row in rows]
    legend = _legend(rows, kind.legend)
    if "labelled" in table:
        legend.append(
            "Contigs of unknown origin are not scored. 'labelled' is the share of the others."
        )
    if is_grouped:
        legend.append("Each row is the mean of its runs, whose spread widens intervals and tests.")
    if any(row["proven"] is False for row in rows):
        legend.append("≤ and ~ mark unproven matchings; compare --budget can improve them.")
    title = board_title(best["dataset"], counted(best["n_samples"], "sample"), best)
    return Summary.of(title, table, [*legend, *more_legend])


def _overall_summary(rows: list[Record], more_legend: Sequence[str]) -> Summary:
    best = rows[0]
    table = _places(rows, is_mean=True)
    for dataset in best["dataset_scores"]:
        title = f"[{dataset}]" if dataset in (*table, "gaps") else dataset
        scores = [row["dataset_scores"][dataset] for row in rows]
        table[title] = [number(score, best["metric"], True) or "missing" for score in scores]
    table["gaps"] = [_overall_gaps(row) for row in rows]
    legend = _legend(rows, "Each dataset weighs alike.")
    if any(row["n_datasets_missing"] for row in rows):
        legend.append("A dataset that lacks the run counts as the worst possible score.")
    title = board_title("overall", counted(best["n_datasets"], f"{best['kind']} dataset"), best)
    return Summary.of(title, table, [*legend, *more_legend])


def _overall_gaps(row: Record) -> str:
    counts = {"dataset": row["n_datasets_missing"], "sample": row["n_failed"] + row["n_missing"]}
    return ", ".join(counted(n, noun) for noun, n in counts.items() if n)


def board_title(name: str, size: str, best: Record) -> str:
    scoring = None if best["scoring"] == "default" else f"scoring {best['scoring']}"
    return ", ".join(filter(None, [name, best["taxon_rank"], size, scoring]))


def _places(rows: list[Record], is_mean: bool) -> Columns:
    metric = rows[0]["metric"]

    def show(value: float | None) -> str:
        return number(value, metric, is_mean)

    return {
        "rank": [str(row["rank"]) for row in rows],
        "assembly": [row["assembly"] or "" for row in rows],
        "run": [row["run"] for row in rows],
        metric: [bound(row, metric) + show(row["score"]) for row in rows],
        "sd": [number(row["score_sd"], metric, True) for row in rows],
        "95% interval": [span(row, "score", show) for row in rows],
        "ranks": [span(row, "rank", str) for row in rows],
        "tier": [str(row["tier"] or "") for row in rows],
    }


def _legend(rows: list[Record], about_columns: str) -> list[str]:
    best = rows[0]
    legend = [
        f"Ranked by {best['metric']}; {declared(best['metric']).better} is better. {about_columns}",
        verdicts.no_winner(rows),
        verdicts.under_other_rankings(rows),
        verdicts.overlapping(rows),
    ]
    if best["resampled"]:
        legend.append(f"Intervals of score and rank: bootstrap over {best['resampled']}.")
        legend.append("A paired test at 5% tells a tier's first run from all later tiers.")
        legend.append(verdicts.why_undecided(rows))
    if any(map(has_gaps, rows)):
        legend.append("A failed or missing sample counts as the worst possible score.")
    return [sentence.strip() for sentence in legend]


def on_estimates(row: Record, criteria: Record | None) -> list[str]:
    """State the source and the limits, if a row's metric rests on estimates."""
    if not criteria or declared(row["metric"]).needs != "estimates":
        return []
    return [
        f"These counts rest on {criteria['estimates_label']}, not on a truth.",
        f"High quality is {criteria['high_quality_rule']}.",
        f"Medium quality, which includes it, is {criteria['medium_quality_rule']}.",
    ]


def _percent(share: float | None, *, of_the_rest: bool = False) -> str:
    return "" if share is None else f"{1 - share if of_the_rest else share:.1%}"

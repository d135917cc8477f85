"""A leaderboard cut down to what fits a terminal or a paper."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from binstore.errors import counted
from binstore.metrics.catalog import METRICS
from binstore.store import Record
from binstore.taxonomy.lineage import RANKS

_Rank = TypeVar("_Rank")
BESIDE = {
    "genome": {
        "purity": "purity_bp",
        "compl.": "completeness_bp",
        "ARI": "ari_bp",
        "HQ": "high_quality_genomes",
    },
    "plasmid": {name: name for name in ("splits", "joins", "extra", "missing")}
    | {"F1": "plasmid_f1_bp"},
    "taxon": {"purity": "purity_bp", "compl.": "completeness_bp", "UniFrac": "unifrac_bp"},
}


class Summary(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]
    legend: list[str]


def summaries(leaderboard: Sequence[Record]) -> list[Summary]:
    """Make one table of each dataset and scoring."""
    boards = groupby(leaderboard, lambda row: (row["dataset"], row["scoring"]))
    return [_at_one_rank([*rows]) for _, rows in boards]


def first_shown(ranks: Sequence[_Rank]) -> _Rank | str:
    """Of several taxonomic ranks, show species or else the deepest."""
    return "species" if "species" in ranks else ranks[-1]


def _at_one_rank(rows: list[Record]) -> Summary:
    ranks = [rank for rank in RANKS if any(row["taxon_rank"] == rank for row in rows)]
    if len(ranks) < 2:
        return _summary(rows)
    shown = first_shown(ranks)
    summary = _summary([row for row in rows if row["taxon_rank"] == shown])
    summary.legend.append(f"--rank chooses from: {', '.join(ranks)}.")
    return summary


def _summary(rows: list[Record]) -> Summary:
    best = rows[0]
    metric, is_pooled = best["metric"], best["n_samples"] > 1
    cells: dict[str, Callable[[Record], str]] = {
        "rank": lambda row: str(row["rank"]),
        "run": lambda row: row["run"],
        metric: lambda row: bound(row, metric) + number(row["score"], metric, is_pooled),
        "sd": lambda row: number(row["score_sd"], metric, True),
        "95% interval": lambda row: span(row, "score", lambda x: number(x, metric, is_pooled)),
        "ranks": lambda row: span(row, "rank", str),
        "tier": lambda row: str(row["tier"] or ""),
    }
    table = {title: [cell(row) for row in rows] for title, cell in cells.items()}
    for title, name in BESIDE[best["kind"]].items():
        if name != metric:
            table[title] = [bound(row, name) + number(row[name], name, is_pooled) for row in rows]
    if any(row["unlabelled_seq"] for row in rows):
        table["labelled"] = [_labelled(row["unlabelled_seq"]) for row in rows]
    table["gaps"] = [gaps(row) for row in rows]
    table = {title: column for title, column in table.items() if any(column)}
    title = ", ".join(
        [best["dataset"], *filter(None, [best["taxon_rank"]]), counted(best["n_samples"], "sample")]
        + [f"scoring {best['scoring']}"] * (best["scoring"] != "default")
    )
    return Summary(
        title, [*table], [[*row] for row in zip(*table.values(), strict=True)], _legend(rows)
    )


def _legend(rows: list[Record]) -> list[str]:
    best = rows[0]
    known = METRICS.get(best["metric"])
    legend = [f"Ranked by {best['metric']}; {known.better if known else 'lower'} is better."]
    if best["kind"] == "genome":
        legend[0] += " All by bp; HQ counts high-quality genomes."
    if best["kind"] == "taxon":
        legend[0] += " All by bp; UniFrac spans all ranks."
    if any(row["unlabelled_seq"] for row in rows):
        legend.append("Only the contigs that the truth labels are scored: see their share by run.")
    if best["resampled"]:
        legend.append(f"Intervals of score and rank: bootstrap over {best['resampled']}.")
        legend.append("A paired test (Holm, 5%) tells a tier's first run from all later tiers.")
    if any(map(has_gaps, rows)):
        legend.append("A failed or missing sample counts as the worst possible score.")
    if any(row["proven"] is False for row in rows):
        legend.append("<= and ~ mark unproven matchings; compare --budget can improve them.")
    return legend


def number(value: float | None, metric: str, is_mean: bool) -> str:
    if value is None:
        return ""
    is_count = metric not in METRICS or (
        METRICS[metric].maximum is None and "unifrac" not in metric
    )
    return f"{value:.{int(is_mean) if is_count else 3}f}"


def bound(row: Record, metric: str) -> str:
    if row["proven"] is not False or metric not in ("dissimilarity", "splits", "joins"):
        return ""
    return "<=" if metric == "dissimilarity" else "~"


def span(row: Record, name: str, show: Callable[[float], str]) -> str:
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    if low is None:
        return ""
    return show(low) if show(low) == show(high) else f"{show(low)}-{show(high)}"


def _labelled(unlabelled: float | None) -> str:
    return "" if unlabelled is None else f"{1 - unlabelled:.1%}"


def has_gaps(row: Record) -> bool:
    """Say whether a run has samples that count as the worst possible."""
    return bool(row["n_failed"] or row["n_missing"])


def gaps(row: Record) -> str:
    counts = {status: row[f"n_{status}"] for status in ("empty", "failed", "missing")}
    return ", ".join(f"{n} {status}" for status, n in counts.items() if n)

"""What a leaderboard does and does not show, in sentences for the terminal and the page.

Each takes the rows of one leaderboard, best first, and returns "" if it has nothing to say.
"""

from collections.abc import Sequence

from binstore.display.values import declared, number
from binstore.errors import counted
from binstore.store import Record

FEWEST_UNITS = 6
"""On fewer samples, one of two equal runs wins them all in more than 5% of studies."""
_LARGE_GAP = 0.2
_SHOWN = 4


def no_winner(rows: Sequence[Record]) -> str:
    """Say so if even the best run achieves nothing."""
    best = rows[0]
    metric = declared(best["metric"])
    if best["score"] is None:
        return f"No run has a value for {metric.metric}, so there is no winner."
    if metric.better == "lower" or best["score"] != 0 or metric.minimum != 0:
        return ""
    if metric.metric in ("recovery_bp", "avg_recovery_bp"):
        return "No run recovers any genome, so there is no winner."
    return f"Every run has {metric.metric} 0, so there is no winner."


def why_undecided(rows: Sequence[Record]) -> str:
    """Explain a large lead that the test does not confirm."""
    best = rows[0]
    units = best["resampled"]
    tied = [row for row in rows if row["entry"] in (best["tied_with"] or ())]
    if not tied:
        return ""
    rival, n = tied[-1], best.get(f"n_{units}")
    gap = abs(best["score"] - rival["score"])
    if n and n < FEWEST_UNITS and gap:
        return (
            f"{counted(n, units[:-1])} cannot show a difference, however large: of two equal runs, "
            f"one wins them all 1 time in {2 ** (n - 1)}. It takes at least {FEWEST_UNITS}."
        )
    if gap <= _LARGE_GAP * max(abs(best["score"]), abs(rival["score"])):
        return ""
    lead = f"{best['entry']} leads {rival['entry']} by {number(gap, best['metric'], True)}"
    drawn = counted(n, units[:-1]) if n else "the genomes"
    pairs = f", given that {len(rows):,} runs are compared" if len(rows) > 2 else ""
    return f"{lead}, but that varies too much over {drawn} to rule out chance{pairs}."


def under_other_rankings(rows: Sequence[Record]) -> str:
    """Say whether the winner is also first by the field's other usual metrics."""
    best = rows[0]
    if len(rows) < 2 or not best.get("other_ranks") or no_winner(rows):
        return ""
    holds = [metric for metric, rank in best["other_ranks"].items() if rank == 1]
    fails = [
        f"{ordinal(rank)} by {metric} ({_first_by(rows, metric)})"
        for metric, rank in best["other_ranks"].items()
        if rank > 1
    ]
    if not fails:
        return f"{best['entry']} is also first by {joined(holds)}."
    start = f"also first by {joined(holds)}, but " if holds else "only "
    return f"{best['entry']} is {start}{joined(fails)}."


def overlapping(rows: Sequence[Record]) -> str:
    """Name the runs that put contigs in several bins."""
    names = [row["entry"] for row in rows if has_overlap(row)]
    if not names:
        return ""
    more = [f"{len(names) - _SHOWN:,} more"] if len(names) > _SHOWN else []
    return (
        f"Contigs are in several bins in {joined([*names[:_SHOWN], *more])}. "
        "Recovery gains nothing from that, but other metrics may."
    )


def has_overlap(row: Record) -> bool:
    return bool(row.get("overlap_seq"))


def ordinal(n: int) -> str:
    """Write a place.

    >>> [ordinal(n) for n in (2, 11, 23)]
    ['2nd', '11th', '23rd']
    """
    endings = {} if 11 <= n % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}
    return f"{n}{endings.get(n % 10, 'th')}"


def _first_by(rows: Sequence[Record], metric: str) -> str:
    return f"{min(rows, key=lambda row: row['other_ranks'][metric])['entry']} leads"


def joined(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"

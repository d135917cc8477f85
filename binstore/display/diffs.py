"""A comparison of two runs as tables for the terminal or a pull request."""

from collections.abc import Iterator, Sequence

from binstore.display.summary import Summary, board_title, on_estimates
from binstore.display.values import declared, number, span
from binstore.display.verdicts import FEWEST_UNITS
from binstore.errors import counted, examples
from binstore.metrics.kinds import KINDS
from binstore.operations.diff import Comparison, Diff
from binstore.store import Record

_MAX_ROWS = 15


def diff_summaries(diff: Diff, margin: float | None) -> Iterator[Summary]:
    """Yield the tables. The first also says what the new run lacks, and why it fails a gate."""
    remarks = _lacks(diff) if margin is None else failures(diff, margin)
    for comparison in diff.comparisons:
        table = _metrics(comparison)
        yield table._replace(legend=[*remarks, *table.legend])
        remarks = []
        if comparison.samples and comparison.metrics[0]["n_samples"] > 1:
            yield _samples(comparison)
        for change in ("lost", "gained"):
            if rows := [row for row in comparison.genomes if row["change"] == change]:
                yield _genomes(comparison, change, rows)


def failures(diff: Diff, margin: float) -> list[str]:
    """Say why the new run does not pass, if it does not."""
    return [*(_too_bad(row, margin) for row in diff.worse_than(margin)), *_lacks(diff)]


def _too_bad(row: Record, margin: float) -> str:
    if row["difference"] is None:
        return f"{row['dataset']}: there is no {row['metric']} to compare."
    return (
        f"{row['dataset']}: {row['new_entry']} is worse than {row['old_entry']} by "
        f"{abs(row['difference']):.4g} in {row['metric']}, and the margin is {margin:g}."
    )


def _lacks(diff: Diff) -> list[str]:
    names = [f"{row['dataset']}/{row['sample']}" for row in diff.lacking]
    return (
        [f"The new run lacks {counted(len(names), 'sample')}: {examples(names)}."] if names else []
    )


def _metrics(comparison: Comparison) -> Summary:
    rows, first = comparison.metrics, comparison.metrics[0]
    is_mean = first["n_samples"] > 1

    def interval(row: Record) -> str:
        return span(
            row, "difference", lambda x: number(x, row["metric"], True, signed=True), " to "
        )

    columns = {
        "metric": [row["metric"] for row in rows],
        **_old_and_new(rows, [row["metric"] for row in rows], is_mean),
        "95% interval": [*map(interval, rows)],
        "p": [_p_value(row["p"]) for row in rows],
        "verdict": [row["verdict"] for row in rows],
    }
    name = f"{comparison.new_entry} against {comparison.old_entry} in {comparison.board.dataset}"
    title = board_title(name, counted(first["n_samples"], "sample"), first)
    left_out = f"Left out: {counted(comparison.n_left_out, 'sample')} that not both runs finished."
    legend = [*_legend(first), *on_estimates(first, comparison.criteria)]
    return Summary.of(title, columns, [left_out if comparison.n_left_out else "", *legend])


def _legend(first: Record) -> list[str]:
    units = first["resampled"]
    if not units:
        return ["With a single sample of this kind there is nothing to test by."]
    legend = [f"Each metric has a paired test over the {units}, of just these two runs, at 5%."]
    if 0 < (first["n_differing"] or 0) < FEWEST_UNITS:
        noun = "sample" if units == "samples" else "bin"
        legend.append(
            f"They differ in {counted(first['n_differing'], noun)}, "
            f"and it takes at least {FEWEST_UNITS} to show a difference, however large."
        )
    return legend


def _samples(comparison: Comparison) -> Summary:
    rows, metric = comparison.samples[:_MAX_ROWS], comparison.board.metric
    columns = {"sample": [row["sample"] for row in rows]}
    columns |= _old_and_new(rows, [metric] * len(rows), is_mean=False)
    title = f"{counted(len(comparison.samples), 'sample')} moved in {metric}"
    return Summary.of(title, columns, _more(comparison.samples))


def _genomes(comparison: Comparison, change: str, changed: list[Record]) -> Summary:
    rows, metric = changed[:_MAX_ROWS], comparison.genomes_metric
    noun = "MAG" if declared(metric).needs == "estimates" else KINDS[comparison.board.kind].name
    is_pooled = comparison.metrics[0]["n_samples"] > 1
    columns = {
        "sample": [row["sample"] if is_pooled else "" for row in rows],
        noun: [row["genome"] for row in rows],
        **{side: [number(row[side], metric, False) for row in rows] for side in ("old", "new")},
        "adds": [f"{row['contribution']:+.4f}" for row in rows],
        "reason": [row["reason"] for row in rows],
    }
    total = sum(row["contribution"] for row in changed)
    title = f"{change.capitalize()}, wholly or in part: {counted(len(changed), noun)}"
    return Summary.of(f"{title}, {total:+.4f} in {metric}", columns, _more(changed))


def _old_and_new(
    rows: Sequence[Record], metrics: Sequence[str], is_mean: bool
) -> dict[str, list[str]]:
    return {
        name: [
            number(row[name], metric, is_mean, signed=name == "difference") or "none"
            for row, metric in zip(rows, metrics, strict=True)
        ]
        for name in ("old", "new", "difference")
    }


def _p_value(p: float | None) -> str:
    return "" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _more(rows: Sequence[Record]) -> list[str]:
    n_hidden = len(rows) - _MAX_ROWS
    return [f"{n_hidden:,} more moved less. --format json has all."] if n_hidden > 0 else []

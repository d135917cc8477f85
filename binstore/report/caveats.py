"""What a reader must be told under a figure, given the runs of its view."""

from binstore.display.values import has_gaps
from binstore.display.verdicts import joined
from binstore.errors import counted
from binstore.report.theme import FEW_RUNS, MAX_RUN_ROWS
from binstore.report.views import MAX_RUNS, ReportView


def finished_only(view: ReportView) -> str:
    lacking = [row["entry"] for row in view.leaderboard if has_gaps(row)]
    if not lacking:
        return ""
    return f"Unlike the ranking, this leaves out failed or missing samples of {listed(lacking)}."


def without_precision(view: ReportView) -> str:
    empty = [row["entry"] for row in view.leaderboard if row["n_empty"]]
    if not empty:
        return ""
    return (
        f"Where {listed(empty)} made no bin, the vertical axis has no value and the horizontal "
        "one has 0, so the two means are over different samples."
    )


def assembled_only(view: ReportView) -> str:
    if view.has_references:
        return ""
    return "Completeness is of the assembled part of a genome, as the truth has no more of it."


def by_contigs(view: ReportView) -> str:
    if not view.has_references:
        return ""
    return "Unlike recovery and quality, this completeness is only of what was assembled."


def summed(view: ReportView) -> str:
    return "Added up over the samples." if view.n_samples > 1 else ""


def by_estimates(view: ReportView) -> str:
    if not view.criteria:
        return ""
    return (
        "By {estimates_label}, high quality is {high_quality_rule}; "
        "medium quality is {medium_quality_rule}."
    ).format(**view.criteria)


def few_named(view: ReportView) -> str:
    return "Names are shown where there is room." if len(view.entries) > FEW_RUNS else ""


def few_bold(view: ReportView) -> str:
    return "Only the leading or highlighted runs are bold." if len(view.entries) > FEW_RUNS else ""


def first_rows(view: ReportView) -> str:
    if len(view.entries) <= MAX_RUN_ROWS:
        return ""
    return f"Shows the first {MAX_RUN_ROWS} runs, and any that are highlighted."


def details_left_out(view: ReportView) -> str:
    if view.detailed_samples is None:
        return ""
    part = f"the {counted(len(view.detailed_samples), 'hardest sample')}"
    if view.detailed_entries is not None:
        part = f"the {counted(len(view.detailed_entries), 'best run')}"
        part += " in the hardest sample" if view.n_samples > 1 else ""
    return (
        f"To stay small, this page has the bins and {view.kind.plural} of only {part}. "
        "For others, write a page with --dataset, --sample or --run."
    )


def listed(names: list[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b"]), listed([*"abcde"])
    ('a', 'a and b', 'a, b and 3 others')
    """
    n_others = len(names) - 2 if len(names) < MAX_RUNS - 1 else "many"  # The view may be cut.
    return joined(names if len(names) <= 3 else [*names[:2], f"{n_others} others"])

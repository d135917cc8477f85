"""What a reader must be told under a figure, given the runs of its sheet."""

from binstore.display.summary import has_gaps
from binstore.report.charts.parts import FEW_RUNS
from binstore.report.sheets import MAX_RUNS, Sheet


def finished_only(sheet: Sheet) -> str:
    lacking = [row["run"] for row in sheet.board if has_gaps(row)]
    if not lacking:
        return ""
    return f"Unlike the ranking, this leaves out failed or missing samples of {listed(lacking)}."


def few_named(sheet: Sheet) -> str:
    return "Names are shown where there is room." if len(sheet.runs) > FEW_RUNS else ""


def few_bold(sheet: Sheet) -> str:
    return "Only the leading or highlighted runs are bold." if len(sheet.runs) > FEW_RUNS else ""


def listed(names: list[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b"]), listed([*"abcde"])
    ('a', 'a and b', 'a, b and 3 others')
    """
    n_others = len(names) - 2 if len(names) < MAX_RUNS - 1 else "many"  # The sheet may be cut.
    *first, last = names if len(names) <= 3 else [*names[:2], f"{n_others} others"]
    return f"{', '.join(first)} and {last}" if first else last

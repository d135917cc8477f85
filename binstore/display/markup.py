"""Tables as Markdown or LaTeX, with users' names kept as text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from binstore.display.summary import Summary

_LATEX = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
_LATEX |= {"<": "textless", ">": "textgreater", "|": "textbar"}


class TextTable(NamedTuple):
    """Titles and cells as they are to be read. Columns of numbers are aligned to the right."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    is_numeric: Sequence[bool]


def markdown_table(table: TextTable) -> str:
    header, *rows = ([*map(_as_markdown, cells)] for cells in [table.columns, *table.rows])
    rule = ["---:" if is_numeric else "---" for is_numeric in table.is_numeric]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])


def latex_table(table: TextTable) -> str:
    """Return a tabular for the booktabs package."""

    def line(cells: Sequence[str]) -> str:
        text = " & ".join(map(_as_latex, cells)) + r" \\"
        # LaTeX would take these for an argument of the command that ends the line above.
        return "{}" + text if text.startswith(("[", "*")) else text

    alignment = "".join("r" if is_numeric else "l" for is_numeric in table.is_numeric)
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{alignment}}}",
            *[r"\toprule", line(table.columns), r"\midrule"],
            *map(line, table.rows),
            *[r"\bottomrule", r"\end{tabular}"],
        ]
    )


def markdown(summary: Summary) -> str:
    """Return a table between its title and its legend."""
    title, legend = _as_markdown(summary.title), _as_markdown(" ".join(summary.legend))
    return f"**{title}**\n\n{markdown_table(_body(summary))}\n\n{legend}".rstrip()


def latex(summary: Summary) -> str:
    """Return a floating table whose caption is its title and its legend."""
    caption = f"{_as_latex(summary.title)}. {_as_latex(' '.join(summary.legend))}"
    head = [r"\begin{table}", r"\centering", rf"\caption{{{caption}}}"]
    return "\n".join([*head, latex_table(_body(summary)), r"\end{table}"])


def _body(summary: Summary) -> TextTable:
    cells = zip(*summary.rows, strict=True)
    is_numeric = [
        all(re.fullmatch(r"([-+≤~<\d.,% ]|to|none|missing)*", c) for c in own) for own in cells
    ]
    return TextTable(summary.columns, summary.rows, is_numeric)


def _as_markdown(text: str) -> str:
    return re.sub(r"[][\\`*_|<>&~$#!]", r"\\\g<0>", " ".join(text.split()))


def _as_latex(text: str) -> str:
    return re.sub(
        r"[\\~^<>|&%$#_{}]",
        lambda found: rf"\{_LATEX[found[0]]}{{}}" if found[0] in _LATEX else rf"\{found[0]}",
        " ".join(text.split()),
    )


MARKUPS = {"markdown": markdown, "latex": latex}
TABLE_MARKUPS = {"markdown": markdown_table, "latex": latex_table}

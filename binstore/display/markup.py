"""The leaderboard as Markdown or LaTeX, with users' names kept as text."""

import re

from binstore.display.summary import Summary

_LATEX = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum"}
_LATEX |= {"<": "textless", ">": "textgreater", "|": "textbar"}


def markdown(table: Summary) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[][\\`*_|<>&~$#!]", r"\\\g<0>", " ".join(text.split()))

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = ["---" if is_text else "---:" for is_text in _text_columns(table)]
    rows = [line([*map(escape, cells)]) for cells in [table.columns, *table.rows]]
    legend = escape(" ".join(table.legend))
    return "\n".join([f"**{escape(table.title)}**", "", rows[0], line(rule), *rows[1:], "", legend])


def latex(table: Summary) -> str:
    """Return a table for the booktabs package."""

    def escape(text: str) -> str:
        return re.sub(
            r"[\\~^<>|&%$#_{}]",
            lambda found: rf"\{_LATEX[found[0]]}{{}}" if found[0] in _LATEX else rf"\{found[0]}",
            " ".join(text.split()),
        )

    header, *rows = (
        " & ".join(map(escape, cells)) + r" \\" for cells in [table.columns, *table.rows]
    )
    alignment = "".join("l" if is_text else "r" for is_text in _text_columns(table))
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{escape(table.title)}. {escape(' '.join(table.legend))}}}",
            rf"\begin{{tabular}}{{{alignment}}}",
            *[r"\toprule", header, r"\midrule", *rows, r"\bottomrule"],
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def _text_columns(table: Summary) -> list[bool]:
    return [title in ("run", "gaps") for title in table.columns]


MARKUPS = {"markdown": markdown, "latex": latex}

"""Write the parts of the docs that follow from the code: metrics, views and commands."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from binstore.cli import main as cli
from binstore.metrics.catalog import METRICS
from binstore.ranking.refresh import ScoredStore

DOCS = Path(__file__).parent
_KEYS = {"dataset", "sample", "assembly", "run", "entry", "scoring"}


def fill(page: str, name: str, text: str) -> str:
    """Put text between the markers <!-- name --> and <!-- end -->."""
    before, start, rest = page.partition(f"<!-- {name} -->\n")
    return f"{before}{start}{text}\n{rest[rest.index('<!-- end -->') :]}"


def generated() -> dict[Path, str]:
    parts = {"metrics": _metrics(), "schema": _views(), "commands": _commands()}
    return {
        (path := DOCS / f"{name}.md"): fill(path.read_text("utf-8"), name, text)
        for name, text in parts.items()
    }


def _metrics() -> str:
    lines = ["| Metric | Definition | Better | Datasets | In AMBER |", "|---|---|---|---|---|"]
    for name, metric in METRICS.items():
        if name.endswith("_seq"):
            continue
        has_twin = name.replace("_bp", "_seq") in METRICS
        pattern, in_amber = (
            f"`{text.replace('_bp', '_*') if has_twin else text}`" if text else ""
            for text in (name, metric.in_amber)
        )
        definition = metric.definition.removesuffix(" Counted in bp.")
        cells = [pattern, definition, metric.better or "", ", ".join(metric.kinds), in_amber]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _views() -> str:
    with (
        TemporaryDirectory() as folder,
        ScoredStore(Path(folder, "db")).write(create=True) as session,
    ):
        views = session.rows(
            """SELECT view_name, views.comment,
                list((column_name, columns.comment) ORDER BY column_index)
            FROM duckdb_views() AS views JOIN duckdb_columns() AS columns ON view_oid = table_oid
            WHERE NOT views.internal AND views.schema_name = 'main'
            GROUP BY ALL ORDER BY view_name"""
        )
        macros = session.rows(
            """SELECT function_name, parameters, comment FROM duckdb_functions()
            WHERE NOT internal AND schema_name = 'main' ORDER BY function_name"""
        )
    definitions = {metric.definition for metric in METRICS.values()}
    lines = []
    for view, comment, columns in views:
        keys = [f"`{name}`" for name, _ in columns if name in _KEYS]
        n_metrics = sum(text in definitions for _, text in columns)
        lines += [f"### {view}", "", comment, "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| {', '.join(keys)} | Names, as in every view. |"] * bool(keys)
        for name, text in columns:
            if name not in _KEYS and not (text in definitions and n_metrics > 8):
                lines.append(f"| `{name}` | {text.replace('|', chr(92) + '|')} |")
        lines += [f"| {n_metrics} more | The [metrics](metrics.md). |"] * (n_metrics > 8) + [""]
    for macro, parameters, comment in macros:
        lines += [f"### {macro}({', '.join(parameters)})", "", comment, ""]
    return "\n".join(lines)


def _commands() -> str:
    context = click.Context(cli)
    lines = ["| Command | What it does |", "|---|---|"]
    for name in cli.list_commands(context):
        command = cli.get_command(context, name)
        assert command
        lines.append(f"| `binstore {name}` | {command.get_short_help_str(200)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    for path, page in generated().items():
        path.write_text(page, "utf-8")

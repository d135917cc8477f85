import json

import click

from binstore.cli.leaderboards import print_summaries
from binstore.cli.messages import printable, say
from binstore.cli.options import named, rank_by_option, with_store
from binstore.display.markup import MARKUPS
from binstore.ranking.selection import Selection
from binstore.store import Store
lazy from binstore.display.diffs import diff_summaries, failures
lazy from binstore.operations.diff import PARTS, diff

WORSE = 3
"""The exit status of a failed gate. A refusal has 1, and a mistyped option 2."""


@click.command("diff")
@click.argument("old")
@click.argument("new")
@named("dataset", "Only this dataset. May be repeated.", multiple=True)
@named("sample", "Only this sample. May be repeated.", multiple=True)
@named("scoring", "The scoring to compare under.", default="default", show_default=True)
@rank_by_option
@click.option("--rank", metavar="RANK", help="For taxon datasets.  [default: species]")
@click.option(
    "--fail-if-worse",
    "margin",
    type=float,
    metavar="MARGIN",
    help="Exit with 3 if NEW is worse by more than this, or lacks a sample that OLD has.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", *MARKUPS, "json"]),
    default="table",
    show_default=True,
)
@with_store
def command(
    store: Store,
    old: str,
    new: str,
    dataset: tuple[str, ...],
    sample: tuple[str, ...],
    scoring: str,
    rank_by: str | None,
    rank: str | None,
    margin: float | None,
    output_format: str,
) -> None:
    """Say whether the run NEW is better than OLD, and where.

    \b
    binstore diff v1 v2
    binstore diff main my-branch --format markdown --fail-if-worse 0.01
    """
    with store.read() as session:
        found = diff(session, old, new, Selection(dataset, scoring, rank, rank_by, sample))
    reasons = [] if margin is None else failures(found, margin)
    if output_format == "json":
        parts = {part: found.rows(part) for part in PARTS}
        click.echo(json.dumps(parts | {"lacking": found.lacking}, indent=2, allow_nan=False))
    else:
        print_summaries([*diff_summaries(found, margin)], output_format)
    for reason in reasons:
        say(f"{click.style('failed:', fg='red', bold=True)} {printable(reason)}")
    if reasons:
        raise SystemExit(WORSE)

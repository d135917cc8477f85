import click

from binstore.cli.messages import say
from binstore.cli.options import named, with_store
from binstore.cli.tables import MAX_ROWS, print_table
from binstore.errors import counted
from binstore.metrics.matching import DEFAULT_BUDGET
from binstore.operations.compare import compare_runs
from binstore.store import Record, Store

_MEANS = """
SELECT
    dataset, assembly, run_a, run_b, count(*) AS samples, favg(COLUMNS('^dissimilarity$')),
    nullif(count(*) FILTER (NOT proven), 0) AS unproven,
    if(unproven > 0, favg(dissimilarity_lower), NULL) AS at_least,
    favg(COLUMNS(['splits', 'joins', 'extra', 'missing'])), favg(COLUMNS('^(ari|nmi)_'))
FROM comparisons
WHERE scoring = $scoring AND coalesce(dataset = $dataset, true)
GROUP BY dataset, assembly, run_a, run_b
ORDER BY dataset, assembly, run_a, run_b
LIMIT $n_rows"""


@click.command("compare")
@named("dataset", "Only this dataset.")
@named("scoring", "The settings to compare under.", default="default", show_default=True)
@click.option(
    "--budget",
    default=DEFAULT_BUDGET,
    show_default=True,
    metavar="UNITS",
    help="Work allowed on one pair; a unit is about a second. A larger one searches again "
    "whatever is unproven, also against the truth.",
)
@with_store
def command(store: Store, dataset: str | None, scoring: str, budget: float) -> None:
    """Compare the runs of each sample with one another.

    No truth is needed. It prints the means over the samples; the views comparisons, errors and
    disagreements have the details.

    \b
    binstore compare
    binstore sql "FROM disagreements WHERE sample = 'S1' AND run_a = 'gplas' AND run_b = 'mob'"
    """
    with store.write() as session:
        done = compare_runs(session, dataset, scoring, budget)
        means = session.records(_MEANS, dataset=dataset, scoring=scoring, n_rows=MAX_ROWS + 1)
    if means:
        _print_filled_columns(means[:MAX_ROWS])
    if len(means) > MAX_ROWS:
        say(f"These are the first {MAX_ROWS:,} pairs. The view comparisons has all of them.")
    again = f", {done.searched_again:,} searched again" if done.searched_again else ""
    why = "" if means else " (it takes two genome or plasmid runs of one sample)"
    say(f"{counted(done.added, 'new pair')} compared{again}{why}")


def _print_filled_columns(records: list[Record]) -> None:
    titles = [title for title in records[0] if any(row[title] is not None for row in records)]
    print_table(titles, [[row[title] for title in titles] for row in records])

from pathlib import Path
from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, with_store
from binstore.cli.tables import print_table
from binstore.report.standalone import CHARTS, catalogue, save_chart
from binstore.store import Store


@click.command("chart")
@click.argument(
    "name",
    required=False,
    shell_complete=lambda _ctx, _param, start: [name for name in CHARTS if name.startswith(start)],
)
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="A .svg, .png or .pdf.  [default: NAME.svg]"
)
@named("dataset", "The dataset, if the chart suits several.")
@named("scoring", "The scoring to show.", default="default", show_default=True)
@click.option("--rank", metavar="RANK", help="The taxonomic rank.  [default: species]")
@click.option("--rank-by", metavar="METRIC", help="The metric that orders the runs.")
@named("run", "The run to show, or in a chart of all runs, to highlight.")
@named("sample", "The sample, in a chart of one.")
@click.option("--bin", metavar="NAME", help="The bin, in a chart of one.")
@click.option("--parameter", metavar="NAME", help="The parameter, in a chart along one.")
@with_store
def command(store: Store, name: str | None, output: Path | None, **choice: Any) -> None:
    """Draw one chart of the page as SVG, PNG or PDF. Without a name, list the charts.

    \b
    binstore chart purity-completeness -o figure1.pdf
    binstore chart contingency --run metabat2 -o figure2.png
    """
    if name is None:
        print_table(["chart", "datasets", "choose", "shows"], catalogue())
    else:
        say(f"wrote {save_chart(store, name, output or f'{name}.svg', **choice)}")

"""The command line: a thin layer that parses options and prints. Each command is a module."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from binstore import __version__
from binstore.cli import commands

# A command makes few cycles and is soon over, so the search for them would be time wasted.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
# A thread that returns from DuckDB would wait 5 ms for one that runs Python.
sys.setswitchinterval(0.0002)
# numpy's matrices are small here, and its idle threads would spin on the cores that DuckDB needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class _Commands(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="binstore")
def main() -> None:
    """Score metagenome and plasmid binners, keep the results in one DuckDB file, and publish them.

    \b
    Try it:    binstore demo
    Your own:  binstore ingest --dataset gut --truth truth.tsv 'results/{run}.tsv'
               binstore leaderboard
               binstore report -o leaderboard.html
    """

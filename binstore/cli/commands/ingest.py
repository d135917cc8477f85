from collections import Counter
from pathlib import Path
from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, with_store
from binstore.cli.tables import print_table
from binstore.errors import counted
from binstore.ingest.load import Ingested
from binstore.ingest.options import RUN_FORMATS
from binstore.ingest.run import ingest
from binstore.metrics.kinds import KINDS
from binstore.report.outputs import require_replaceable, write_signed
from binstore.store import Store
from binstore.taxonomy.lineage import RANKS
lazy from binstore.operations.compare import compare
lazy from binstore.report.run import page_html


def _only_one(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> str | None:
    if len({*names}) > 1:
        raise click.BadParameter("it is given twice. Ingest each dataset with its own command.")
    return names[0] if names else None


def _settings(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if malformed := [text for text in texts if "=" not in text]:
        raise click.BadParameter(f"{malformed[0]!r} is not NAME=VALUE.")
    return dict(text.split("=", 1) for text in texts)


@click.command("ingest")
@named(
    "dataset",
    "The dataset to add to; it is created if need be.",
    required=True,
    multiple=True,
    callback=_only_one,
)
@click.argument("runs", nargs=-1, type=click.Path(), metavar="[RUN]...")
@click.option("--truth", multiple=True, type=click.Path(), help="The true binning.")
@click.option(
    "--contigs",
    multiple=True,
    type=click.Path(),
    help="The assembly, as FASTA, FASTQ, GFA, .fai, or a table of depths or lengths.",
)
@click.option("--sheet", type=FILE, help="A table of runs: run, path, and any other columns.")
@click.option(
    "--kind", type=click.Choice([*KINDS]), help="[default: genome, unless the files tell]"
)
@click.option("--taxonomy", type=FILE, help="An NCBI dump, as folder or archive, for taxon ids.")
@click.option(
    "--truth-rank",
    type=click.Choice(RANKS, case_sensitive=False),
    metavar="RANK",
    help="The truth is taxonomic labels: take their taxa at this rank as the genomes.",
)
@named("sample", "The sample of the files. With patterns: only these samples.", multiple=True)
@named("assembly", "The assembly of the files. With patterns: only this one.")
@click.option("--tool", metavar="NAME", help="The binner that made the runs.")
@click.option("--tool-version", metavar="VERSION", help="Its version.")
@click.option(
    "--parameter",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="One of its settings.",
)
@click.option(
    "--format",
    type=click.Choice(RUN_FORMATS),
    metavar="FORMAT",
    help="The format of the runs, if their content leaves doubt: contig-bin, bin-contig, "
    "or a tool such as metabat2.",
)
@click.option(
    "--columns",
    metavar="FIELD=TITLE,...",
    help="What the columns of a table hold, by title or position: contig, bin (several make "
    "several runs), genome, taxon, length, coverage, sample, assembly, run.",
)
@click.option("--unbinned", multiple=True, metavar="LABEL", help="A label that is no bin.")
@click.option("--unknown", multiple=True, metavar="LABEL", help="A truth's label for no genome.")
@click.option(
    "--rename",
    nargs=2,
    metavar="REGEX TEXT",
    help="Replace a part of the contig names in the runs.",
)
@click.option(
    "--split",
    metavar="SEPARATOR",
    help="Split multi-sample files by what precedes this in the contig names, such as C for "
    "S1Ck141_5; or 'none'.  [default: C or :, if the prefixes are samples of the dataset]",
)
@click.option("--reread", is_flag=True, help="Read unchanged files too, without earlier options.")
@click.option(
    "--costs",
    multiple=True,
    type=click.Path(),
    help="Time and memory of runs: Snakemake benchmarks, output of time -v, or a Nextflow trace.",
)
@click.option(
    "--quality",
    multiple=True,
    type=click.Path(),
    help="Reports of CheckM2, CheckM, BUSCO, GUNC, GTDB-Tk or dRep. They are enough to rank a run.",
)
@click.option(
    "--bin-names",
    metavar="PATTERN",
    help="How the bin names in a report give their run and sample, as in '{sample}_{run}_bin.*'.",
)
@click.option("--genome-info", type=FILE, help="A table of genome, group and other columns.")
@click.option("--sample-info", type=FILE, help="A table of sample and other columns.")
@click.option("--compare", is_flag=True, help="Then compare the runs, as `compare` would.")
@click.option("--report", type=FILE, help="Then write the page to this file, as `report` would.")
@click.option("--dry-run", is_flag=True, help="Print what would be done, and change nothing.")
@with_store
def command(store: Store, compare: bool, report: Path | None, **options: Any) -> None:
    """Load binnings and score them.

    A RUN is a table, a folder of FASTA bins, LABEL=PATH, or a quoted pattern with {run},
    {sample} and {assembly}. So are --costs and --quality; --truth and --contigs take the last two.
    Unchanged files are skipped, and bad input changes nothing.

    \b
    binstore ingest --dataset gut --truth truth.binning metabat=metabat/bins vamb=clusters.tsv
    binstore ingest --dataset ecoli --truth 'truth/{sample}.tsv' 'out/{sample}/{run}_bins.tsv'
    binstore ingest --dataset stool --quality 'out/{sample}/{run}/quality_report.tsv'
    """
    if report:
        require_replaceable(report := report.expanduser())
    if options["dry_run"]:
        done = ingest(store, **options)
        _print_plan(done)
        say(f"{_summary(done)}; a dry run, so nothing was stored")
        return

    def write(store: Store) -> list[str]:
        done = ingest(store, **options)
        return [_summary(done), *([_compare(store, done.dataset)] if compare else [])]

    lines, page = store.write_then_read(write, _page if report else lambda _: b"")
    say("\n".join(lines))
    if report:
        write_signed(report, page.result())
        say(f"wrote {report}")


def _compare(store: Store, dataset: str) -> str:
    return f"{counted(compare(store, dataset).added, 'new pair')} compared"


def _page(store: Store) -> bytes:
    """Named only here, the page's modules are imported while the database is being saved."""
    return page_html(store)


def _summary(done: Ingested) -> str:
    counts = {
        f"{done.replaced:,} replaced": done.replaced,
        f"{done.unchanged:,} unchanged": done.unchanged,
        f"{counted(done.truths, 'truth')} loaded": done.truths,
    }
    runs = dict.fromkeys((each.what, each.to) for each in done.attached)
    for what, n in Counter(what for what, _ in runs).items():
        counts[f"{what} attached to {counted(n, 'run')}"] = n
    parts = [f"{counted(done.added, 'run')} added", *(text for text, n in counts.items() if n)]
    return f"{done.dataset} ({done.kind}): {', '.join(parts)}"


def _print_plan(done: Ingested) -> None:
    rows: list[tuple[str | None, ...]] = []
    for change in done.plan:
        run = change.run if change.role == "run" else None
        what, path = (change.action, change.role, run), str(change.source.origin)
        rows.append((*what, change.sample, change.assembly, path, change.reason))
    for each in done.attached:
        to = each.to
        rows.append(("attach", each.what, to.run, to.sample, to.assembly, str(each.path), None))
    print_table(["action", "what", "run", "sample", "assembly", "file", "reason"], rows)

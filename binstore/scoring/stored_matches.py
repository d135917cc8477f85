"""Matches into the tables bin_score, genome_score and overlap, and back out for resampling."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from binstore.metrics.arrays import NONE, Array, Columns, take
from binstore.metrics.matches import UNITS, Matches, rows_in
from binstore.store import Session


def store_matches(session: Session, scoring: str, run_ids: Array, matches: Matches) -> None:
    """Store matches whose genomes are those of the table ``true_genome``."""
    bins, genomes, cells = matches.bins, matches.genomes, matches.cells

    def ids(side: str, rows: Array) -> Array:
        table = bins if side == "bin" else genomes
        return np.ma.masked_where(rows == NONE, take(table[f"{side}_id"], rows))

    def ids_of(pairs: Mapping[str, Array]) -> Columns:
        return {
            "bin_id": bins["bin_id"][pairs["bin"]],
            "genome_id": genomes["genome_id"][pairs["genome"]],
        }

    size_bp = np.ma.masked_where(~bins["is_measured"], bins["size_bp"])
    of_bins = {"genome_id": ids("genome", bins["genome"]), "size_bp": size_bp}
    of_genomes = {f"{name}_id": ids("bin", genomes[name]) for name in ("bin", "recovery_bin")}
    of_cells = ids_of(cells)
    for unit in UNITS:
        of_cells[f"ceded_{unit}"] = cells[f"shared_{unit}"] - cells[f"assigned_{unit}"]
    names = """SELECT run_id AS binning_id, genome_id, genome
        FROM scored_run JOIN true_genome USING (truth_id)"""
    of_fits = []
    if fits := matches.fits:
        of_bins["reference_genome_id"] = ids("genome", bins["reference_genome"])
        of_genomes["reference_bin_id"] = ids("bin", genomes["reference_bin"])
        of_fits.append(("reference_fit", {**fits, **ids_of(fits)}, ""))
    for table, columns, joined in [
        ("bin_score", {**bins, **of_bins}, ""),
        (
            "genome_score",
            {**genomes, **of_genomes},
            f"JOIN ({names}) USING (binning_id, genome_id)",
        ),
        ("overlap", {**cells, **of_cells}, ""),
        *of_fits,
    ]:
        stored = set(session.column_names(f"_store.{table}")) - {"genome"}
        kept = {name: column for name, column in columns.items() if name in stored}
        kept["binning_id"] = run_ids[columns["run"]]
        session.insert_arrays(f"_store.{table}", kept, joined, scoring=scoring)


def load_matches(session: Session, scoring: str, run_ids: Sequence[int | None]) -> Matches:
    """Return the stored matches of runs, in that order. A table is read when it is first used."""

    def read(table: str, columns: str, order: str) -> Columns:
        return session.arrays(
            f"""SELECT run - 1 AS run, {columns} FROM _store.{table} AS stored
            JOIN unnest($ids::INTEGER[]) WITH ORDINALITY AS runs (binning_id, run)
                USING (binning_id)
            WHERE scoring = $scoring ORDER BY run, {order}""",
            scoring=scoring,
            ids=[*run_ids],
        )

    def linked_bins() -> Columns:
        columns = f"stored.* EXCLUDE (scoring) REPLACE (coalesce(genome_id, {NONE}) AS genome_id)"
        table = read("bin_score", columns, "bin_id")
        return table | {"genome": rows_in(genomes, "genome_id", table)}

    def linked_cells() -> Columns:
        assigned = (f"shared_{unit} - ceded_{unit} AS assigned_{unit}" for unit in UNITS)
        columns = ", ".join(["bin_id, genome_id, shared_seq, shared_bp", *assigned])
        table = read("overlap", columns, "bin_id, genome_id")
        sides = {"bin": bins, "genome": genomes}
        return table | {side: rows_in(rows, f"{side}_id", table) for side, rows in sides.items()}

    # A genome has one name_number in all runs, also on different assemblies.
    number = "dense_rank() OVER (ORDER BY genome) - 1 AS name_number"
    genomes = read("genome_score", f"stored.* EXCLUDE (scoring, genome), {number}", "genome_id")
    bins = _Lazy(linked_bins)
    return Matches(len(run_ids), bins, genomes, _Lazy(linked_cells))


class _Lazy(Columns):
    def __init__(self, read: Callable[[], Columns]) -> None:
        self._read = read

    def __missing__(self, name: str) -> Array:
        table = self._read()
        self.update(table)
        return table[name]

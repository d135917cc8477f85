"""The scores of taxonomic binnings, from the tables of ``count_cells``."""

from collections import defaultdict

import numpy as np

from binstore.metrics import formulas
from binstore.metrics.arrays import Array, Columns, sums_by
from binstore.metrics.kinds import TAXON
from binstore.metrics.matches import UNITS, Matches
from binstore.metrics.unifrac import Clade, unifrac
from binstore.store import Record, Session
from binstore.taxonomy.stored import require_lineages


def score_taxa(session: Session, settings: Record) -> None:
    """Score the runs in the table ``scored_run`` at every rank that their truth has."""
    require_lineages(session, settings["dataset"])
    session.script(__package__, "taxon_cells.sql", **settings)
    levels = session.arrays("SELECT level, run_id FROM scored_level ORDER BY level")
    scores = formulas.scores(_matches(session, len(levels["level"])), TAXON.metrics)
    scores |= {f"unifrac_{unit}": _unifrac(session, unit, levels["run_id"]) for unit in UNITS}
    session.run(
        """CREATE OR REPLACE TEMP TABLE level_score AS
        SELECT 0 AS level, * EXCLUDE (scoring, binning_id, rank, depth, n_unknown)
        FROM _store.taxon_score LIMIT 0"""
    )
    session.insert_arrays("level_score", scores | {"level": levels["level"]})
    session.script(__package__, "taxon_scores.sql", **settings)


def _matches(session: Session, n_levels: int) -> Matches:
    """Treat each rank of each run as a run, in which a taxon's bin matches only that taxon."""
    taxa = session.arrays(
        """SELECT level AS run, false AS excluded, assigned_seq > 0 AND NOT dropped AS is_bin,
            COLUMNS('^(true|assigned)_'), if(dropped, 0, COLUMNS('^correct_(.*)')) AS 'shared_\\1'
        FROM matched_taxon ORDER BY taxon_row"""
    )
    cells = session.arrays(
        """SELECT assigned.taxon_row AS assigned_row, truth.taxon_row AS genome,
            n_seq AS assigned_seq, n_bp AS assigned_bp
        FROM taxon_cell AS cell
        JOIN matched_taxon AS assigned USING (run_id, rank, taxon)
        JOIN matched_taxon AS truth
            ON (truth.run_id, truth.rank, truth.taxon) = (cell.run_id, cell.rank, true_taxon)
        WHERE NOT assigned.dropped"""
    )
    rows = np.flatnonzero(taxa["is_bin"])
    cells["bin"] = np.searchsorted(rows, cells["assigned_row"])
    neither = np.zeros(len(rows), dtype=bool)
    bins: Columns = {
        "run": taxa["run"][rows],
        "genome": rows,
        "excluded": neither,
        "dropped": neither,
    }
    for unit in UNITS:
        size, shared = taxa[f"true_{unit}"], taxa[f"shared_{unit}"]
        bins |= {f"shared_{unit}": shared[rows], f"judged_{unit}": taxa[f"assigned_{unit}"][rows]}
        binned = sums_by(cells["genome"], cells[f"assigned_{unit}"], len(size))
        taxa |= {f"size_{unit}": size, f"own_{unit}": size}
        taxa |= {f"own_right_{unit}": shared, f"own_binned_{unit}": binned}
    return Matches(n_levels, bins, taxa, cells)


def _unifrac(session: Session, unit: str, run_ids: Array) -> Array:
    trees = defaultdict(list)
    for run_id, *clade in session.rows(
        f"""SELECT run_id, depth, taxon, parent_depth, parent, true_{unit},
            if(dropped, 0, correct_{unit})
        FROM matched_taxon WHERE true_seq > 0"""
    ):
        trees[run_id].append(Clade(*clade))
    distances = {run_id: unifrac(tree) for run_id, tree in trees.items()}
    return np.array([distances.get(run_id) for run_id in run_ids.tolist()], dtype=float)

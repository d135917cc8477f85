"""The genomes that a scoring counts against: the bins of a truth, or their taxa at a rank."""

from binstore.store import Record, Session
from binstore.taxonomy.stored import require_lineages

_AS_STORED = """
    CREATE OR REPLACE TEMP VIEW named_genome AS
    SELECT binning_id AS truth_id, bin_id AS genome_id, bin AS genome
    FROM _store.bin WHERE binning_id IN (SELECT truth_id FROM scored_run);

    CREATE OR REPLACE TEMP VIEW genome_of_bin AS
    SELECT truth_id, genome_id AS bin_id, genome_id FROM named_genome;

    CREATE OR REPLACE TEMP VIEW true_member AS
    SELECT binning_id AS truth_id, contig_id, bin_id AS genome_id, is_first
    FROM _store.membership WHERE binning_id IN (SELECT truth_id FROM scored_run)"""

_AS_TAXA = """
    CREATE OR REPLACE TEMP VIEW named_genome AS
    SELECT DISTINCT truth_id, genome_id, genome
    FROM lifted_genome SEMI JOIN scored_run USING (truth_id);

    CREATE OR REPLACE TEMP VIEW genome_of_bin AS
    SELECT truth_id, bin_id, genome_id FROM lifted_genome;

    CREATE OR REPLACE TEMP TABLE lifted_member AS
    SELECT truth_id, contig_id, genome_id,
        genome_id = min(genome_id) OVER (PARTITION BY contig_id) AS is_first
    FROM (FROM lifted_genome SEMI JOIN scored_run USING (truth_id)) AS lifted
    JOIN _store.membership ON (binning_id, membership.bin_id) = (truth_id, lifted.bin_id)
    GROUP BY truth_id, contig_id, genome_id;

    CREATE OR REPLACE TEMP VIEW true_member AS FROM lifted_member"""

_EXCLUDING = """
    CREATE OR REPLACE TEMP TABLE true_genome AS
    SELECT *,
        genome IN (SELECT unnest($excluded_genomes::VARCHAR[])) OR (
            $selected_genomes::VARCHAR[] IS NOT NULL
            AND genome NOT IN (SELECT unnest($selected_genomes::VARCHAR[]))
        ) AS excluded
    FROM named_genome"""


def stage_truths(session: Session, settings: Record) -> None:
    """Describe the truths of the table ``scored_run`` under a row of ``scorings``. This creates

    - true_genome(truth_id, genome_id, genome, excluded),
    - genome_of_bin(truth_id, bin_id, genome_id), and
    - true_member(truth_id, contig_id, genome_id, is_first).
    """
    is_lifted = lift_truths(session, settings["dataset"], settings["truth_rank"])
    session.run(_AS_TAXA if is_lifted else _AS_STORED)
    session.run(_EXCLUDING, **settings)


def lift_truths(session: Session, dataset: str, truth_rank: str | None) -> bool:
    """Create ``lifted_genome`` for a dataset (see truths_lifted.sql), if any truth is lifted."""
    is_lifted = session.value(
        """SELECT bool_or(coalesce($rank, label_rank) IS NOT NULL) FROM _store.named_binning
        WHERE dataset = $dataset AND kind = 'genome' AND role = 'truth'""",
        dataset=dataset,
        rank=truth_rank,
    )
    if is_lifted:
        require_lineages(session, dataset)
        session.script(__package__, "truths_lifted.sql", dataset=dataset, rank=truth_rank)
    return bool(is_lifted)


def known_genomes(session: Session, dataset: str | None, truth_rank: str | None) -> set[str]:
    """Collect the names of the true genomes, which at a rank are those of their taxa."""
    known: set[str] = set()
    for name, bins in session.rows(
        """SELECT dataset, list(DISTINCT bin)
        FROM _store.bin JOIN _store.named_binning USING (binning_id)
        WHERE role = 'truth' AND kind != 'taxon' AND coalesce(dataset = $dataset, true)
        GROUP BY dataset""",
        dataset=dataset,
    ):
        is_lifted = lift_truths(session, name, truth_rank)
        known.update(session.column("SELECT genome FROM lifted_genome") if is_lifted else bins)
    return known

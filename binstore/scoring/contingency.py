"""Counting what the bins of two binnings share."""

from binstore.store import Session


def refer_to_bins(session: Session) -> None:
    """Make the stored bins of each ``b`` in the table ``pair`` the side to count against."""
    session.run(
        """CREATE OR REPLACE TEMP VIEW reference AS
        SELECT binning_id AS b, contig_id, bin_id, is_first
        FROM _store.membership WHERE binning_id IN (SELECT b FROM pair);

        CREATE OR REPLACE TEMP VIEW reference_bin AS
        SELECT binning_id AS b, bin_id, bin
        FROM _store.bin WHERE binning_id IN (SELECT b FROM pair)"""
    )


def count_cells(session: Session, min_length: int) -> None:
    """Fill the table ``cell`` for the table ``pair``; contingency.sql describes both."""
    session.script(__package__, "contingency.sql", min_length=min_length)

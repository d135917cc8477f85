"""When a bin is of high or of medium quality."""

from typing import NamedTuple


class Limits(NamedTuple):
    """A bin must be more complete, and less contaminated, than this."""

    completeness: float
    contamination: float

    def __str__(self) -> str:
        return (
            f"over {self.completeness:.0%} complete and under {self.contamination:.0%} contaminated"
        )


HIGH_QUALITY = Limits(0.9, 0.05)
MEDIUM_QUALITY = Limits(0.5, 0.1)

UNGRADED, LOW, MEDIUM, HIGH = range(4)
"""A bin's grade, as it is stored."""

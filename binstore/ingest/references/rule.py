"""The thresholds by which alignments become a truth."""

from dataclasses import dataclass

from binstore.errors import BinstoreError


@dataclass(frozen=True)
class Rule:
    """When a contig belongs to a genome or plasmid. The plasmids' defaults are PlasEval's."""

    min_identity: float = 95
    min_coverage: float = 80
    margin: float = 0.1
    min_length: int = 100
    max_plasmid_length: int = 500_000

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name.endswith("length") and value < 0:
                raise BinstoreError(f"{name} is {value}", "Give a length in bp.")
            if name in ("min_identity", "min_coverage") and not 1 < value <= 100:
                raise BinstoreError(f"{name} is {value:g}", "Give a percentage, such as 90.")
        if not 0 <= self.margin <= 100:
            raise BinstoreError(
                f"margin is {self.margin:g}", "Give percentage points, such as 0.1."
            )

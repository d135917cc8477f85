"""dissimilarity() and dissimilarity_parts(): PlasEval's score of two lists of memberships."""

from collections import defaultdict
from dataclasses import fields
from typing import Any

from binstore.store import Session
lazy from binstore.metrics.dissimilarity import Score, dissimilarity_score
lazy from binstore.metrics.matching import DEFAULT_BUDGET

NAMES = ("dissimilarity", "dissimilarity_parts")
_MEMBERS = "STRUCT(bin VARCHAR, contig VARCHAR, length BIGINT)[]"


def _score(side_a: Any, side_b: Any, alpha: float | None, budget: float | None) -> Any:
    if alpha is None or budget is None:
        return None
    lengths: dict[str, int] = {}
    sides: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
    for bins, members in zip(sides, (side_a, side_b), strict=True):
        for member in members or []:
            name, contig, length = member.values() if member else (None, None, None)
            if name is None or contig is None:
                raise ValueError("each member is (bin, contig, length), with a bin and a contig")
            if length is None:
                return None
            if lengths.setdefault(contig, length) != length:
                raise ValueError(f"contig {contig!r} has two lengths")
            bins[name].append(contig)
    return vars(dissimilarity_score(sides[0], sides[1], lengths, alpha, budget))


def register(session: Session) -> None:
    parts = ", ".join(
        f"{f.name} {'BOOLEAN' if f.type is bool else 'DOUBLE'}" for f in fields(Score)
    )
    session.define_function(
        "score_members", _score, [_MEMBERS, _MEMBERS, "DOUBLE", "DOUBLE"], f"STRUCT({parts})"
    )
    session.run(
        f"""CREATE TEMP MACRO dissimilarity_parts(a, b, alpha := 0.5, budget := {DEFAULT_BUDGET})
        AS score_members(a::{_MEMBERS}, b::{_MEMBERS}, alpha, budget);

        -- A bare number cannot say that it is only a bound.
        CREATE TEMP MACRO dissimilarity(a, b, alpha := 0.5, budget := {DEFAULT_BUDGET})
        AS list_transform([dissimilarity_parts(a, b, alpha, budget)], lambda score: if(
            NOT score.proven,
            error('a dissimilarity is unproven: raise budget, or use dissimilarity_parts()'),
            score.dissimilarity))[1]"""
    )

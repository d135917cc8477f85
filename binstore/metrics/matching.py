"""Match the copies of repeated contigs between two sets of bins so that splits + joins is least.

This module shrinks the problem, cuts it into independent pieces and shares the budget among them.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import fsum
from typing import NamedTuple

from binstore.metrics.matching_few import cheapest_matching, has_few_matchings
from binstore.metrics.repeats import Bin, Cell, Repeat
lazy from binstore.metrics.matching_search import Search

DEFAULT_BUDGET = 10.0
MAX_BUDGET = 1_000_000
# Work is counted in steps of about a nanosecond, so that a unit of budget is about a second.
STEPS_PER_UNIT = 10**9
SETUP_STEPS_PER_REPEAT = 150_000
SETUP_STEPS_PER_CHOICE = 10_000

Homes = tuple[tuple[int, ...], tuple[int, ...]]  # A repeat without its length.


class Matching(NamedTuple):
    """The best matching found, and how far it may be from the best there is."""

    pairs: list[list[Cell]]  # For each repeat, the cells of its matched copies.
    gap: float  # The most that the searched repeats could still save; 0 once proven.
    unsearched: frozenset[int]  # Repeats that the budget did not reach; matched in order.


def match_repeats(
    cells_bp: Mapping[Cell, int], repeats: Sequence[Repeat], alpha: float, budget: float
) -> Matching:
    """Match every repeat, given the cells that contigs with one copy on each side fill."""
    if alpha == 0:  # Lengths play no part, and a contig of length 0 counts like any other.
        cells_bp = dict.fromkeys(cells_bp, 1)
        repeats = [repeat._replace(length_bp=1) for repeat in repeats]
    fixed_bp = Counter(cells_bp)
    steps = budget * STEPS_PER_UNIT
    affordable, skipped = [], set()
    for repeat in _merged(repeats):
        if not repeat.has_choice():
            for cell in repeat.in_order():
                fixed_bp[cell] += repeat.length_bp
        elif (setup := _setup_steps(repeat)) <= steps:
            steps -= setup
            affordable.append(repeat)
        else:
            skipped.add(repeat[1:])
    found, gap = _search(fixed_bp, affordable, alpha, steps)
    pairs = [found.get(repeat[1:]) or repeat.in_order() for repeat in repeats]
    return Matching(pairs, gap, frozenset(i for i, r in enumerate(repeats) if r[1:] in skipped))


def _merged(repeats: Iterable[Repeat]) -> list[Repeat]:
    """Merge repeats with the same bins, longest first. The cost is concave, so nothing is lost."""
    lengths: Counter[Homes] = Counter()
    for length, bins_a, bins_b in repeats:
        lengths[bins_a, bins_b] += length
    return sorted((Repeat(length, *bins) for bins, length in lengths.items()), reverse=True)


def _setup_steps(repeat: Repeat) -> int:
    fewer, more = sorted(repeat[1:], key=len)
    return SETUP_STEPS_PER_REPEAT + SETUP_STEPS_PER_CHOICE * len(fewer) * len(set(more))


def _search(
    fixed_bp: Counter[Cell], repeats: Sequence[Repeat], alpha: float, steps: float
) -> tuple[dict[Homes, list[Cell]], float]:
    """Search all independent groups in turns, so that a hard one cannot starve the others."""
    largest_bp, contested = _largest_cells(fixed_bp, repeats)
    found: dict[Repeat, list[Cell]] = {}
    searches = []
    for group in _groups(repeats, contested):
        if has_few_matchings(group):
            found |= zip(group, cheapest_matching(group, fixed_bp, largest_bp, alpha), strict=True)
        else:
            searches.append(Search(group, fixed_bp, largest_bp, alpha))
    turns = deque(search.run() for search in searches)
    while turns and steps > 0:
        turn = turns.popleft()
        if spent := next(turn, 0):
            steps -= spent
            turns.append(turn)
    for search in searches:
        found |= search.matching()
    by_homes = {repeat[1:]: cells for repeat, cells in found.items()}
    return by_homes, fsum(search.gap() for search in searches)


def _largest_cells(
    fixed_bp: Counter[Cell], repeats: Iterable[Repeat]
) -> tuple[Counter[Bin], set[Bin]]:
    """Return the size of each bin's largest cell, and the bins where another could outgrow it."""
    largest_bp: Counter[Bin] = Counter()
    for cell, size in fixed_bp.items():
        for bin_ in enumerate(cell):
            largest_bp[bin_] = max(largest_bp[bin_], size)
    room_bp: Counter[Cell] = Counter()
    for repeat in repeats:
        most_bp = repeat.length_bp * min(len(repeat.bins_a), len(repeat.bins_b))
        for cell in repeat.cells():
            room_bp[cell] += most_bp
    leaders, contested = set(), set()
    for cell, room in room_bp.items():
        for bin_ in enumerate(cell):
            if fixed_bp[cell] == largest_bp[bin_] and bin_ not in leaders:
                leaders.add(bin_)
            elif fixed_bp[cell] + room > largest_bp[bin_]:
                contested.add(bin_)
    return largest_bp, contested


def _groups(repeats: Sequence[Repeat], contested: set[Bin]) -> Iterator[list[Repeat]]:
    """Yield groups that share no cell and no contested bin, and so cannot affect one another."""
    links: list[set[object]] = []
    users = defaultdict(list)
    for index, repeat in enumerate(repeats):
        bins = {bin_ for cell in repeat.cells() for bin_ in enumerate(cell)} & contested
        links.append({*repeat.cells(), *(("bin", bin_) for bin_ in bins)})
        for link in links[index]:
            users[link].append(index)
    seen: set[int] = set()
    for start in range(len(repeats)):
        if start in seen:
            continue
        seen.add(start)
        group = [start]
        for index in group:
            reached = {other for link in links[index] for other in users.pop(link, ())} - seen
            seen |= reached
            group.extend(reached)
        yield [repeats[index] for index in sorted(group)]

"""Seeded pairs of binnings whose contigs have many copies, to stress the matching of repeats."""

import random
from typing import NamedTuple


class Pair(NamedTuple):
    bins_a: dict[str, list[str]]
    bins_b: dict[str, list[str]]
    lengths: dict[str, int]


def repeat_rich_pair(seed: int, n_repeats: int, n_bins: int = 12, max_copies: int = 6) -> Pair:
    """Return two noisy binnings of the same plasmids, which share `n_repeats` short contigs.

    Each plasmid has a backbone of long contigs that a binner mostly keeps together. A repeat is in
    2 to `max_copies` bins of A and in 1 to `max_copies` // 2 bins of B.
    """
    rng = random.Random(seed)
    pair = Pair({f"a{i}": [] for i in range(n_bins)}, {f"b{i}": [] for i in range(n_bins)}, {})
    sides = list(pair.bins_a.values()), list(pair.bins_b.values())
    for i in range(4 * n_bins):
        pair.lengths[f"backbone_{i}"] = round(10 ** rng.uniform(2.5, 4.5))
        for bins in sides:
            home = bins[i % n_bins] if rng.random() < 0.8 else rng.choice(bins)
            home.append(f"backbone_{i}")
    for i in range(n_repeats):
        pair.lengths[f"repeat_{i}"] = round(10 ** rng.uniform(1.5, 4))
        copies = rng.randint(2, max_copies), rng.randint(1, max_copies // 2)
        for bins, n_copies in zip(sides, copies, strict=True):
            for home in rng.sample(bins, n_copies):
                home.append(f"repeat_{i}")
    return pair

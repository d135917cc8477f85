"""Damaging files at random."""

NOISE = [*b'\t\n\r ,;|"#@>:.-0\x00\x01\xff', *b"\t\n\t\n"]


def damaged(rng, seeds):
    data = bytearray(rng.choice(seeds))
    for _ in range(rng.randint(1, 4)):
        start = rng.randint(0, len(data))
        stop = start + rng.choice([0, 1, 1, 5, 1000])
        data[start:stop] = rng.choice(
            [[], [rng.choice(NOISE)], rng.choice(seeds)[:40], data[:start]]
        )
    return bytes(data)

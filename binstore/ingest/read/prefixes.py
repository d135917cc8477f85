"""Splitting a binning of several samples by the prefixes of its contigs, as in S1Ck141_5."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby

from binstore.errors import InputError, examples
from binstore.formats.chunks import Chunk
from binstore.formats.orientation import orient
from binstore.ingest.options import ReadOptions
from binstore.ingest.sources import Source
from binstore.log import note

SEPARATORS = ("C", ":")
"""Those of Vamb and of SemiBin2, which need no --split."""
NO_SPLIT = "none"

_POOLED = re.compile(r"(S\d+(?=C.)|\w+?(?=C(?:k\d+_|NODE_|contig_)\d)|[^:]+(?=:[A-Za-z]))(.)")
_N_PROBES = 200


def by_sample(
    chunks: Iterable[Chunk], source: Source, options: ReadOptions, samples: Collection[str]
) -> tuple[str | None, Iterable[Chunk]]:
    """Return the separator, if the contigs are named after samples, and one sample's rows each."""
    is_placed = source.sample and not source.chosen_samples
    if source.is_computed or options.split == NO_SPLIT or (is_placed and not options.rename):
        return None, chunks
    rest, head = iter(chunks), []
    for chunk in rest:
        head.append(chunk)
        if not chunk.text.isspace() and chunk.text:
            break
    names, chunks = _first_names(head[-1]) if head else [], chain(head, rest)
    if not names:
        return None, chunks
    if options.rename:
        return None, _without_other_samples(chunks, source, *options.rename)
    for separator in [options.split] if options.split else SEPARATORS:
        if all(separator in name[1:] for name in names):
            prefix = _prefix_pattern(samples, separator)
            found = {match[0] for match in map(re.compile(prefix).match, names) if match}
            # A sample that the file itself names stands, unless its contigs look pooled.
            is_asked = options.split and (not head[-1].layout.sample or _POOLED.match(names[-1]))
            if is_asked or _are_samples(found, samples):
                return separator, chain.from_iterable(_split(c, prefix, separator) for c in chunks)
    if source.role == "truth" and _POOLED.match(names[-1]):
        return None, _unless_pooled(chunks, source)
    return None, chunks


def column(chunk: Chunk, field: str, start: str = r"[^\t\n]*") -> list[str]:
    """Return for each row a field, or its start if that fits a pattern, and else ''."""
    before = chunk.layout.fields.index(field)
    return re.findall(rf"(?:(?:[^\t\n]*+\t){{{before}}}({start}))?.*+\n", chunk.text)


def _first_names(chunk: Chunk) -> list[str]:
    top = "\n".join(chunk.text[:20_000].split("\n", _N_PROBES)[:-1]) + "\n"
    top_rows = _oriented(chunk)._replace(text=top)
    return [*filter(None, column(top_rows, "contig"))] if "contig" in chunk.layout.fields else []


def _oriented(chunk: Chunk) -> Chunk:
    """Put bare columns right by their values, since the sample's contigs are not known yet."""
    layout = chunk.layout
    found = orient(layout.first_rows, ()) if layout.guessed else None
    if not (found and found.is_swapped):
        return chunk
    fields = ({"contig": "bin", "bin": "contig"}.get(name, name) for name in layout.fields)
    first_rows = [(contig, label) for label, contig in layout.first_rows]
    return chunk._replace(layout=layout._replace(fields=(*fields,), first_rows=first_rows))


def _prefix_pattern(samples: Collection[str], separator: str) -> str:
    """A prefix ends at the first separator, unless a sample's own name holds that."""
    holding = sorted((name for name in samples if separator in name), key=len, reverse=True)
    choices = "|".join([*map(re.escape, holding), r"[^\t\n]+?"])
    return f"(?:{choices})(?={re.escape(separator)})"


def _are_samples(prefixes: set[str], samples: Collection[str]) -> bool:
    """Say whether some prefixes are known samples, and the others differ only in numbers."""
    known = {_shape(prefix) for prefix in prefixes if prefix in samples}
    return bool(known) and {*map(_shape, prefixes)} == known


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _split(chunk: Chunk, prefix: str, separator: str) -> Iterator[Chunk]:
    if not chunk.text:
        return
    chunk = _oriented(chunk)
    rows, prefixes = chunk.text.split("\n"), column(chunk, "contig", prefix)
    in_order = sorted(range(len(prefixes)), key=prefixes.__getitem__)
    for sample, group in groupby(in_order, prefixes.__getitem__):
        own = [*group]
        if sample:
            text = "\n".join(map(rows.__getitem__, own)) + "\n"
            lines = array("q", map(chunk.lines.__getitem__, own))
            yield Chunk(
                chunk.layout._replace(sample=sample, first_rows=()), chunk.path, text, lines
            )
        elif strays := [n for n in own if rows[n].strip()]:
            cause = f"the contig has no sample before a {separator!r}, unlike those above it"
            fix = f"Correct the row, or add --split {NO_SPLIT} to read the file as one sample."
            raise InputError(chunk.path, chunk.lines[strays[0]], cause, fix)


def _without_other_samples(
    chunks: Iterable[Chunk], source: Source, pattern: str, replacement: str
) -> Iterator[Chunk]:
    """Where --rename takes off one sample's prefix, such as S1C, leave out the rows of S2C."""
    own = re.fullmatch(rf"\^(\w*?)(\d+)({'|'.join(SEPARATORS)})", pattern)
    n_left_out = 0
    for chunk in chunks:
        if own and not replacement and "contig" in chunk.layout.fields:
            before = _oriented(chunk).layout.fields.index("contig")
            others = rf"(?m)^(?:[^\t\n]*\t){{{before}}}(?!{pattern[1:]}){own[1]}\d+{own[3]}.*"
            text, n = re.subn(others, "", chunk.text)
            chunk, n_left_out = chunk._replace(text=text), n_left_out + n
        yield chunk
    if n_left_out:
        note(f"{source.origin}: left out {n_left_out:,} rows of samples other than {pattern[1:]!r}")


def _unless_pooled(chunks: Iterable[Chunk], source: Source) -> Iterator[Chunk]:
    """Refuse a truth that would add up a genome's copies from several samples."""
    prefixes: dict[tuple[str, str | None, str], set[str]] = defaultdict(set)
    for chunk in chunks:
        if found := _POOLED.match("".join(_first_names(chunk)[-1:])):
            rows = _oriented(chunk)
            starts = column(rows, "contig", _prefix_pattern((), found[2]))
            for genome, prefix in {*zip(column(rows, "bin"), starts, strict=True)}:
                prefixes[found[2], chunk.layout.sample, genome].update(filter(None, [prefix]))
        yield chunk
    for (separator, _, genome), own_prefixes in sorted(prefixes.items(), key=str):
        if genome and len(own_prefixes) > 1:
            cause = (
                f"this truth seems to pool the samples {examples(sorted(own_prefixes))}, "
                f"which would add up their copies of genome {genome!r}"
            )
            fix = f"Add --split {separator} to score each sample, or --split {NO_SPLIT} for one."
            raise source.error(cause, fix)

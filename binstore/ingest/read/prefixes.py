"""Splitting a binning of several samples by the prefixes of its contigs, as in S1Ck141_5."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby

from binstore.errors import InputError, examples
from binstore.formats.chunks import Chunk
from binstore.formats.orientation import orient, shape, swapped
from binstore.ingest.options import ReadOptions
from binstore.ingest.sources import Source
from binstore.log import note

SEPARATORS = ("C", ":")
"""Those of Vamb and of SemiBin2, which need no --split."""
NO_SPLIT = "none"

_POOLED = re.compile(r"(S\d+(?=C.)|\w+?(?=C(?:k\d+_|NODE_|contig_)\d)|[^:]+(?=:[A-Za-z]))(.)")
_ONE_PREFIX = re.compile(rf"\^((\w*?)\d+({'|'.join(SEPARATORS)}))")
_N_PROBES = 200


def by_sample(
    chunks: Iterable[Chunk], source: Source, options: ReadOptions, samples: Collection[str]
) -> tuple[str | None, Iterable[Chunk]]:
    """Return the separator, if the contigs are named after samples, and one sample's rows each."""
    if source.is_computed or options.split == NO_SPLIT:
        return None, chunks
    if options.rename[1:] == ("",) and (own := _ONE_PREFIX.fullmatch(options.rename[0])):
        return None, _without_other_samples(chunks, source, own)
    if source.sample and not source.chosen_samples:
        return None, chunks
    rest, head = iter(chunks), []
    for chunk in rest:
        head.append(chunk)
        if chunk.text and not chunk.text.isspace():
            break
    names = _first_names(head[-1]) if head else []
    n_titles = _count_titles(names) if names and head[-1].layout.guessed else 0
    if names and (separator := _separator(names[n_titles:], head[-1], options.split, samples)):
        for title in names[:n_titles]:
            note(f"{source.origin}: took the row of {title!r} for a title: it is no contig")
        top = head.pop()
        if n_titles:
            top = top._replace(text=re.sub(r"(?m)^.*\S.*", "", top.text, count=n_titles))
        prefix = _prefix_pattern(samples, separator)
        return separator, chain.from_iterable(
            _split(c, prefix, separator) for c in chain([top], rest)
        )
    if names and source.role == "truth" and _POOLED.match(names[-1]):
        return None, _unless_pooled(chain(head, rest), source)
    if names and source.role == "run" and options.split and not head[-1].layout.sample:
        note(f"{source.origin} is not split: its contigs have no {options.split!r}")
    return None, chain(head, rest)


def _separator(
    names: Sequence[str], top: Chunk, asked: str | None, samples: Collection[str]
) -> str | None:
    """Tell from a file's first names what follows their sample."""
    text = "".join(names)
    for separator in [asked] if asked else SEPARATORS:
        if separator in text and 2 * sum(separator in name[1:] for name in names) > len(names):
            # A sample that the file itself names stands, unless its contigs look pooled.
            if asked and (not top.layout.sample or _POOLED.match(names[-1])):
                return separator
            prefix = re.compile(_prefix_pattern(samples, separator))
            if _are_samples({found[0] for found in map(prefix.match, names) if found}, samples):
                return separator
    return None


def _count_titles(names: Sequence[str]) -> int:
    """Above names with numbers, up to two without are an unknown header."""
    return next((n for n, name in enumerate(names[:3]) if re.search(r"\d", name)), 0)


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
    first_rows = [(contig, label) for label, contig in layout.first_rows]
    return chunk._replace(
        layout=layout._replace(fields=swapped(layout.fields), first_rows=first_rows)
    )


def _prefix_pattern(samples: Collection[str], separator: str) -> str:
    """A prefix ends at the first separator, unless a sample's own name holds that."""
    holding = sorted((name for name in samples if separator in name), key=len, reverse=True)
    choices = "|".join([*map(re.escape, holding), r"[^\t\n]+?"])
    return f"(?:{choices})(?={re.escape(separator)})"


def _are_samples(prefixes: set[str], samples: Collection[str]) -> bool:
    """Say whether some prefixes are known samples, and the others differ only in numbers."""
    known = {shape(prefix) for prefix in prefixes if prefix in samples}
    return bool(known) and {*map(shape, prefixes)} == known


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
            cause = f"the contig has no sample before a {separator!r}, unlike the others"
            fix = f"Correct the row, or add --split {NO_SPLIT} to read the file as one sample."
            raise InputError(chunk.path, chunk.lines[strays[0]], cause, fix)


def _without_other_samples(
    chunks: Iterable[Chunk], source: Source, own: re.Match[str]
) -> Iterator[Chunk]:
    """Where --rename takes off one sample's prefix, such as S1C, leave out the rows of S2C."""
    prefix, letters, separator = own.groups()
    n_left_out = 0
    for chunk in chunks:
        if "contig" in chunk.layout.fields:
            before = _oriented(chunk).layout.fields.index("contig")
            others = rf"(?m)^(?:[^\t\n]*\t){{{before}}}(?!{prefix}){letters}\d+{separator}.*"
            text, n = re.subn(others, "", chunk.text)
            chunk, n_left_out = chunk._replace(text=text), n_left_out + n
        yield chunk
    if n_left_out:
        note(f"{source.origin}: left out {n_left_out:,} rows of samples other than {prefix!r}")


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

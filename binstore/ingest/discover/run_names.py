"""What a run is called: after its label, the placeholders of its pattern, or its file."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path

from binstore.formats.catalog import COMPRESSED
from binstore.formats.folder import has_sequence_suffix
from binstore.ingest.discover.patterns import fill, is_pattern

_EXTENSION = re.compile(rf"(\.[A-Za-z]{{2,7}})??{COMPRESSED}$")


def run_name(label: str | None, pattern: str, path: Path, values: Mapping[str, str]) -> str:
    """Name the run of a path that a pattern matched. A label may hold placeholders too."""
    others = "-".join(value for name, value in values.items() if name != "sample")
    own = values.get("run") or others or _after_file(pattern, path, values.get("sample", ""))
    return fill(label, {**values, "run": own}) if label else own


def names_run(label: str | None, values: Mapping[str, str]) -> bool:
    """Say whether the name rests on more than what the file is called."""
    return bool(label or values.keys() - {"sample"})


def _after_file(pattern: str, path: Path, sample: str) -> str:
    """Take the last part of the path that a * matched, or else the last that says anything."""
    typed = [*Path(pattern).parts]
    if is_pattern(pattern) and "*" in pattern and has_sequence_suffix(path):
        path, typed = path.parent, typed[:-1]
    places = [*zip_longest([path.absolute(), *path.absolute().parents], typed[::-1], fillvalue="")]
    starred = next((n for n, (_, part) in enumerate(places) if "*" in part), 0)
    for place, part in places[starred:]:
        name = _without_sample(Path(place).name, part, sample) if sample else Path(place).name
        name = name if Path(place).is_dir() else _EXTENSION.sub("", name, count=1)
        if name := name.strip("._- "):
            return name
    return "run"


def _without_sample(name: str, typed: str, sample: str) -> str:
    """Cut the sample out of a name, where the pattern has it or a * matched it as a word.

    >>> [_without_sample(name, "*.tsv", "2") for name in ("2_metabat2.tsv", "vamb_2.tsv")]
    ['_metabat2.tsv', 'vamb_2.tsv']
    """
    if "{sample}" in typed:
        around = (re.escape(text).replace(r"\*", ".*?") for text in typed.split("{sample}"))
        found = re.fullmatch(re.escape(sample).join(f"({text})" for text in around), name)
        return "".join(found.groups()) if found else name
    # Further back in a name, a number is more likely a version or a parameter.
    start = "^" if sample.isdecimal() else r"(?<![^\W_])"
    return re.sub(rf"{start}{re.escape(sample)}(?![^\W_])", "", name) if "*" in typed else name

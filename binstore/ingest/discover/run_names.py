"""What a run is called. The first of these that applies gives the name.

=============================  ================================================
The command has                The run is called
=============================  ================================================
``LABEL=``                     LABEL, with its placeholders filled in
``{run}``                      what that matched
other placeholders             what they matched, joined by ``-``
``*``                          the last file or folder that has one in its name
none of these                  the last file or folder that says anything
=============================  ================================================

``{sample}`` and ``{assembly}`` are never part of a name, nor is a file's extension.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from binstore.errors import InputError
from binstore.formats.catalog import COMPRESSED
from binstore.formats.folder import has_sequence_suffix
from binstore.ingest.discover.patterns import Match, fill, is_pattern

PLACES = ("sample", "assembly")
_EXTENSION = re.compile(rf"(\.[A-Za-z]{{2,7}})??{COMPRESSED}$")


def run_name(label: str | None, pattern: str, path: Path, values: Mapping[str, str]) -> str:
    """Name the run of a path that a pattern matched."""
    own = (
        values.get("run")
        or "-".join(value for name, value in values.items() if name not in PLACES)
        or _after_file(pattern, path, values)
    )
    return fill(label, {**values, "run": own}) if label else own


def names_run(label: str | None, values: Mapping[str, str]) -> bool:
    """Say whether the name rests on more than what the file is called."""
    return bool(label or values.keys() - PLACES)


def refuse_samples_in_names(label: str | None, pattern: str, matches: Sequence[Match]) -> None:
    """In S1/S1_vamb.tsv, S1 may belong to the run's name. It does if S2 has that name too."""
    if (label and "{run}" not in label) or not matches or names_run(None, matches[0].values):
        return
    by_name = defaultdict(list)
    for path, values in matches if "*" in pattern and "{sample}" in pattern else ():
        by_name[_after_file(pattern, path, values)].append(Match(path, values))
    for name, own in by_name.items():
        (sample, *others) = {values["sample"] for _, values in own}
        word = re.search(rf"(^|[\W_]){re.escape(sample)}($|[\W_])", name)
        if word and not others:
            part = f"{{run}}{word[1]}{{sample}}" if word[1] else f"{{sample}}{word[2]}{{run}}"
            cause = f"{sample!r} in {name!r} may be the sample, or a part of the run's name"
            fix = f"If it is the sample, write {part} for the *. If not, write {{run}}."
            raise InputError(own[0].path, None, cause, fix)


def _after_file(pattern: str, path: Path, values: Mapping[str, str]) -> str:
    typed = [*Path(pattern).parts]
    if has_sequence_suffix(path) and "*" in pattern and is_pattern(pattern):
        path, typed = path.parent, typed[:-1]
    places = [*zip_longest([path.absolute(), *path.absolute().parents], typed[::-1], fillvalue="")]
    starred = next((n for n, (_, part) in enumerate(places) if "*" in part), 0)
    for place, part in places[starred:]:
        name = _without_places(Path(place).name, part, values)
        name = name if Path(place).is_dir() else _EXTENSION.sub("", name, count=1)
        if name := name.strip("._- "):
            return name
    return "run"


def _without_places(name: str, typed: str, values: Mapping[str, str]) -> str:
    """Cut out of a name what {sample} and {assembly} matched.

    >>> _without_places("2_metabat2.tsv", "{sample}_*.tsv", {"sample": "2"})
    '_metabat2.tsv'
    """
    pieces = re.split(r"\{(sample|assembly)\}", typed)
    regex = "".join(
        re.escape(values.get(piece, "")) if n % 2 else f"({re.escape(piece)})".replace(r"\*", ".*?")
        for n, piece in enumerate(pieces)
    )
    found = re.fullmatch(regex, name)
    return "".join(found.groups()) if found else name

"""Giving each part its sample, and making sure that no run takes another's place by accident."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from binstore.errors import BinstoreError, InputError, examples
from binstore.ingest.parts import Part
from binstore.ingest.sources import Source
from binstore.ingest.unchanged import Identity
from binstore.log import note
from binstore.store import Record

Errors = list[BinstoreError]
Unchanged = Mapping[Source, Sequence[Record]]


def name_samples(
    parts: Sequence[Part], dataset: str, stored: Sequence[Record], unchanged: Unchanged
) -> Errors:
    """Name each part's sample as the user or the file says, else as the only one or the dataset.

    ``stored`` are the dataset's binnings. A part that is refused is left without a sample.
    """
    samples = {binning["sample"] for binning in stored}
    with_truth = {binning["sample"] for binning in stored if binning["role"] == "truth"}
    references = [part for part in parts if part.source.role != "run"]
    truths = [part for part in references if part.source.role == "truth"]
    runs = [part for part in parts if part.source.role == "run"]

    # A sample with no name of its own is the one that a lone header speaks of.
    lone = truths if samples == {dataset} and len(truths) == 1 and not with_truth else []
    errors = _name(references, lone, dataset, samples, may_add=True)
    with_truth |= {part.sample for part in truths}
    n_parts = Counter(part.source for part in runs)
    lone = [part for part in runs if n_parts[part.source] == 1] if samples == {dataset} else []
    errors += _name(runs, lone, dataset, samples, may_add=not with_truth)

    errors += _without_truth(runs, with_truth) + _without_runs(truths, runs, stored, unchanged)
    return errors + _clashes([part for part in parts if part.sample], unchanged)


def _name(
    parts: Sequence[Part], lone: Collection[Part], dataset: str, samples: set[str], may_add: bool
) -> Errors:
    """Name parts, and add to the samples. Only if ``may_add`` can a file name a new sample."""
    known, lone = samples | {part.source.sample or "" for part in parts}, set(lone)
    errors: Errors = []
    named = []
    for part in parts:
        given, said = part.source.sample, None if part in lone else part.layout.sample
        if given and said and said != given and said in known:
            cause = f"the file says that it is of sample {said!r}, not of {given!r}"
            errors.append(part.error(cause, "Check which is right, and correct the other."))
        elif said and not given and not may_add and said not in samples:
            cause = f"its sample is {said!r}, but the dataset has {examples(sorted(samples))}"
            errors.append(part.error(cause, "Make the names agree, or give one --sample."))
        else:
            part.sample = given or said or ""
            named.append(part)
    if may_add:
        samples.update(part.sample for part in named if part.sample)
    for part in named:
        if not part.sample and len(samples) > 1:
            cause = f"nothing says which of the samples {examples(sorted(samples))} this is"
            errors.append(part.error(cause, "Add --sample, or put {sample} in the pattern."))
        elif not part.sample:
            part.sample = next(iter(samples), dataset)
            samples.add(part.sample)
    return errors


def _without_truth(runs: Sequence[Part], with_truth: Collection[str]) -> Errors:
    """Tell of runs that will have no score, perhaps because their sample is mistyped."""
    folded = {name.casefold(): name for name in sorted(with_truth)}
    errors: Errors = []
    for sample, part in {part.sample: part for part in runs if part.sample}.items():
        if sample not in with_truth and sample.casefold() in folded:
            cause = f"its sample is {sample!r}, but the truth's is {folded[sample.casefold()]!r}"
            errors.append(part.error(cause, "Write them alike."))
        elif with_truth and sample not in with_truth:
            note(
                f"sample {sample!r} has no truth to score by, unlike {examples([*folded.values()])}"
            )
    return errors


def _without_runs(
    truths: Sequence[Part], runs: Sequence[Part], stored: Sequence[Record], unchanged: Unchanged
) -> Errors:
    """Refuse a truth whose new header would leave the runs given with it under their old truth."""
    kept = [
        own[0]["sample"]
        for source, own in unchanged.items()
        if source.role == "run" and not source.sample
    ]
    if len(truths) != 1 or truths[0].source.sample or runs or not kept:
        return []
    (truth,) = truths
    if any(binning["sample"] == truth.sample for binning in stored):
        return []
    cause = f"this truth is of a new sample {truth.sample!r}, but the runs are of {examples(kept)}"
    return [
        truth.error(cause, "To replace a sample's truth add --sample; else leave out the runs.")
    ]


def _clashes(parts: Sequence[Part], unchanged: Unchanged) -> Errors:
    arriving = [(part.key, part.source) for part in parts]
    staying = [(_key(binning), source) for source, own in unchanged.items() for binning in own]
    errors: Errors = []
    first: dict[tuple[str, str, str], Source] = {}
    for key, source in staying + arriving:
        sample, role, run = key
        what = spoken_of(role, run)
        other = first.setdefault(key, source)
        if other is not source and not (source in unchanged and other in unchanged):
            cause = f"this and {other.path} are both {what} of sample {sample!r}"
            fix = "Tell them apart with LABEL=PATH, or with {run} and {sample} in the pattern."
        elif re.search(r"[\x00-\x1f]", sample + run):
            cause, fix = f"{what} has a tab or line break in its name", "Rename it."
        else:
            continue
        errors.append(InputError(source.path, None, cause, fix))
    return errors


def spoken_of(role: str, run: str) -> str:
    return f"run {run!r}" if role == "run" else f"the {role}"


def _key(binning: Record) -> tuple[str, str, str]:
    return binning["sample"], binning["role"], binning["run"]


def usurpers(
    parts: Sequence[Part], stored: Sequence[Record], identities: Mapping[Source, Identity]
) -> Errors:
    """Refuse other content from another place, unless the user names what it is to replace."""
    predecessors = {_key(binning): binning for binning in stored}
    errors: Errors = []
    for part in parts:
        source, old = part.source, predecessors.get(part.key)
        if not old or old["source_sha256"] in (None, identities[source].sha256):
            continue
        origin, what = Path(old["source_path"]), spoken_of(source.role, part.run)
        if origin.resolve() == source.path.resolve():
            continue
        # A pattern that now finds a run elsewhere follows a move, unless the old file is there.
        is_second = source.naming == "pattern" and origin.is_absolute() and origin.exists()
        if source.role == "run" and (source.naming == "file" or is_second):
            label = "new-{run}=PATTERN" if is_second else f"LABEL={source.path}"
            fix = f"Label it, as in {label}. To replace that run, give its label or remove it."
        elif source.role != "run" and not (source.sample or part.layout.sample):
            what += f" of sample {part.sample!r}"
            fix = "Name its sample with --sample: a new one to add it, or that one to replace it."
        else:
            continue
        cause = f"it would replace {what}, which was read from {origin}"
        errors.append(part.error(cause, fix))
    return errors

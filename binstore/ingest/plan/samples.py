"""Giving each pending binning its sample and its assembly.

The sample is the one that the command names, else the one that the file names, else the dataset's
only one, else a new one named after the dataset. The assembly is the one that the command or the
file names, else the sample's only or unnamed one, else the one that all samples of the file have.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from binstore.errors import BinstoreError, examples
from binstore.formats.catalog import NF_CORE
from binstore.ingest.nf_core import by_whole_name
from binstore.ingest.read.pending import PendingBinning
from binstore.ingest.sources import Place, Source, StoredBinning

Errors = list[BinstoreError]
Samples = dict[PendingBinning, str]


def place_binnings(
    pending: Sequence[PendingBinning], dataset: str, stored: Sequence[StoredBinning], errors: Errors
) -> dict[PendingBinning, Place]:
    """Return the places. A binning that has none is added to the errors."""
    samples = {binning.sample for binning in stored}
    with_truth = {binning.sample for binning in stored if binning.role == "truth"}
    references = [binning for binning in pending if binning.source.role != "run"]
    truths = [binning for binning in references if binning.source.role == "truth"]
    runs = [binning for binning in pending if binning.source.role == "run"]

    # A sample with no name of its own is the one that a lone header speaks of.
    lone = truths if samples == {dataset} and len(truths) == 1 and not with_truth else []
    named = _name_samples(references, lone, dataset, samples, errors, may_add=True)
    samples |= {*named.values()}
    with_truth |= {named[truth] for truth in truths if truth in named}
    n_sections = Counter(run.source for run in runs)
    lone = [run for run in runs if n_sections[run.source] == 1] if samples == {dataset} else []
    named |= _name_samples(runs, lone, dataset, samples, errors, may_add=not with_truth)
    errors += _differing_in_case(named, with_truth)
    places = _name_assemblies(named, stored, errors)
    errors += _beside_their_truth(places, [old.place for old in stored if old.role == "truth"])
    present = {old.place for old in stored} if pending else set()
    meant = {name: place for name, place in by_whole_name(present).items() if name not in present}
    return {binning: meant.get(place, place) for binning, place in places.items()}


def _name_samples(
    binnings: Sequence[PendingBinning],
    lone: Collection[PendingBinning],
    dataset: str,
    samples: set[str],
    errors: Errors,
    *,
    may_add: bool,
) -> Samples:
    """Only if ``may_add`` can a file name a sample that is not among the known ones."""
    known, lone = samples | {binning.source.sample for binning in binnings}, set(lone)
    # A binning of several samples may well have a truth for only some of them.
    anchored = {b.source for b in binnings if b.is_joint and b.layout.sample in samples}
    named: dict[PendingBinning, str | None] = {}
    for binning in binnings:
        source, said = binning.source, None if binning in lone else binning.layout.sample
        if source.sample and said and said != source.sample and said in known:
            cause = f"the file says that it is of sample {said!r}, not of {source.sample!r}"
            errors.append(source.error(cause, "Check which is right, and correct the other."))
        elif said and not (source.sample or may_add or said in samples or source in anchored):
            cause = f"its sample is {said!r}, but the dataset has {examples(sorted(samples))}"
            errors.append(source.error(cause, "Make the names agree, or choose with --sample."))
        else:
            named[binning] = source.sample or said
    choices = sorted(samples | {name for name in named.values() if name and may_add}) or [dataset]
    for binning in [binning for binning, sample in named.items() if not sample]:
        if len(among := binning.source.chosen_samples or choices) > 1:
            cause = f"nothing says which of the samples {examples(among)} this is"
            fix = (
                "Add one --sample, or put {sample} in the pattern. If the names of the contigs "
                "start with their sample, add --split with the separator that follows it."
            )
            errors.append(binning.source.error(cause, fix))
        else:
            named[binning] = choices[0]
    return {binning: sample for binning, sample in named.items() if sample}


def _differing_in_case(named: Samples, with_truth: Collection[str]) -> Errors:
    folded = {name.casefold(): name for name in sorted(with_truth)}
    runs = {sample: binning for binning, sample in named.items() if binning.source.role == "run"}
    return [
        run.source.error(
            f"its sample is {sample!r}, but the truth's is {folded[sample.casefold()]!r}",
            "Write them alike.",
        )
        for sample, run in runs.items()
        if sample not in with_truth and sample.casefold() in folded
    ]


def _beside_their_truth(places: Mapping[PendingBinning, Place], truths: Sequence[Place]) -> Errors:
    """Refuse nf-core's runs where nothing says that the sample's truth is of their assembly."""
    with_truth = {*truths, *(place for b, place in places.items() if b.source.role == "truth")}
    apart = {
        binning.source: place
        for binning, place in places.items()
        if binning.layout.format is NF_CORE
        and place not in with_truth
        and Place(place.sample, None) in with_truth
    }
    fix = "Give the truth with --assembly, or with {assembly} in its pattern."
    return [
        source.error(f"it has runs of {place}, whose truth names no assembly", fix)
        for source, place in apart.items()
    ]


def _name_assemblies(
    named: Mapping[PendingBinning, str], stored: Sequence[StoredBinning], errors: Errors
) -> dict[PendingBinning, Place]:
    assemblies: dict[str, set[str | None]] = defaultdict(set)
    samples_of: dict[Source, set[str]] = defaultdict(set)
    for old in stored:
        assemblies[old.sample].add(old.assembly)
    given = _given_assemblies(named, {s for s, own in assemblies.items() if own == {None}})
    for binning, sample in named.items():
        samples_of[binning.source].add(sample)
        if given[binning]:
            assemblies[sample].add(given[binning])
    shared = {
        source: set.intersection(*[assemblies[s] for s in samples if assemblies[s]] or [set()])
        for source, samples in samples_of.items()
    }
    places = {}
    for binning, sample in named.items():
        source, own = binning.source, assemblies[sample]
        if given[binning] or not own or None in own:
            places[binning] = Place(sample, given[binning])
        elif len(own) == 1 or len(shared[source]) == 1:
            places[binning] = Place(sample, next(iter(own if len(own) == 1 else shared[source])))
        else:
            choices = examples(sorted(map(str, own)))
            cause = f"nothing says which of the assemblies {choices} of sample {sample!r} this is"
            errors.append(source.error(cause, "Add --assembly, or put {assembly} in the pattern."))
    return places


def _given_assemblies(
    named: Mapping[PendingBinning, str], unnamed: Collection[str]
) -> dict[PendingBinning, str | None]:
    """Return the assembly that the command or the file gives each binning.

    ``unnamed`` is the samples whose stored assembly has no name. If the user names such a sample
    for a run, a lone assembly in its file is that one.
    """
    said: dict[str, set[str | None]] = defaultdict(set)
    for binning, sample in named.items():
        said[sample].add(binning.layout.assembly)

    def given(binning: PendingBinning, sample: str) -> str | None:
        is_stored = binning.source.role == "run" and binning.source.sample in unnamed
        is_only = len(said[sample] - {None}) == 1
        return binning.source.assembly if is_stored and is_only else binning.assembly

    return {binning: given(binning, sample) for binning, sample in named.items()}

"""Have AMBER load and score, without its plots and page. Runs in AMBER's own environment.

Usage: amber_scores.py OUTPUT.tsv TRUTH RUN...
"""

import sys
from importlib import import_module
from pathlib import Path


def main(output: str, truth: str, *runs: str) -> None:
    classes, evaluate, load_data = (
        import_module(f"cami_amber.{name}")
        for name in ("binning_classes", "evaluate", "utils.load_data")
    )
    options = classes.Options(output_dir=str(Path(output).parent), skip_gs=True)
    labels = [Path(run).stem for run in runs]
    by_genome, by_taxon, _ = load_data.load_queries(truth, [*runs], labels, options, options)
    scores, _ = evaluate.evaluate_samples_queries(by_genome, by_taxon)
    scores.to_csv(output, sep="\t", index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])

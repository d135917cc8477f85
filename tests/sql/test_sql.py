import re

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import adjusted_rand_score

from binstore.cli import main
from binstore.errors import BinstoreError
from binstore.metrics.mad import STATISTICS, Rule, mad_filter
from tests.support.basics import TRUTH


def test_the_examples_in_the_help_run_and_score_each_sample_apart(db, write, cli):
    # Both runs are perfect, but call the bin of a genome differently.
    for sample, names in {"s1": "xxxyyz", "s2": "yyyzzx"}.items():
        write(f"{sample}/truth.tsv", TRUTH)
        lines = [f"c{n}\t{name}\n" for n, name in enumerate(names, 1)]
        write(f"{sample}/perfect.tsv", "contig\tbin\n" + "".join(lines))
    db.ingest("d", "{sample}/{run}.tsv", truth="{sample}/truth.tsv")
    examples = re.findall(r'binstore sql ([^"]*)"([^"]+)"', main.get_command(None, "sql").help)
    assert all(cli("sql", *options.split(), query).stdout for options, query in examples)
    [query] = [query for _, query in examples if "ari(" in query]
    assert db.sql(query).ari.tolist() == [1, 1]


def test_markdown_and_latex_keep_text_as_text_and_follow_rounding(small, cli):
    query = """SELECT '[a|b_c]' AS my_run, round(2 / 3, 2) AS rounded, 2 / 3 AS exact, NULL AS gap
        UNION ALL SELECT 'two' || chr(10) || '&', 0.5, 1, 12000"""
    assert cli("sql", query, "--format", "markdown").stdout.splitlines() == [
        r"| my\_run | rounded | exact | gap |",
        "| --- | ---: | ---: | ---: |",
        r"| \[a\|b\_c\] | 0.67 | 0.6667 |  |",
        r"| two\\n\& | 0.50 | 1.0000 | 12,000 |",
    ]
    latex = cli("sql", query, "--format", "latex").stdout.splitlines()
    assert latex[0] == r"\begin{tabular}{lrrr}"
    assert latex[4] == r"{}[a\textbar{}b\_c] & 0.67 & 0.6667 &  \\"


def test_a_table_to_publish_has_every_row_or_only_its_header(small, cli):
    for n_rows in (0, 1500):
        output = cli("sql", f"FROM range({n_rows})", "--format", "markdown").stdout
        assert len(output.splitlines()) == 2 + n_rows


def test_ari_takes_any_names_and_weights_and_skips_nulls(small):
    random = np.random.default_rng(0)
    names = ["a", "a\tb", "b\n", '"', "", "é\r"]
    bins, genomes = random.choice(names, 60).tolist(), random.choice(names[:3], 60).tolist()
    weights = random.choice([0, 1, 1, 500, 501, 900], 60).tolist()
    query = """SELECT ari(bin, genome, weight) FROM (
        SELECT unnest(?) AS bin, unnest(?) AS genome, unnest(?) AS weight
        UNION ALL VALUES (NULL, 'a', 1), ('a', NULL, 900), ('a', 'a', NULL))"""
    expected = adjusted_rand_score(np.repeat(bins, weights), np.repeat(genomes, weights))
    assert small.sql(query, [bins, genomes, weights]).iloc[0, 0] == approx(expected)
    for weight, message in {-1: "no negative weights", 0.5: "whole weights"}.items():
        with pytest.raises(BinstoreError, match=message):
            small.sql(f"SELECT nmi(bin, genome, {weight}) FROM contingency")


@pytest.mark.parametrize("rule", [Rule(), Rule(cut=0.5, tolerance=-1)])
def test_mad_filter_in_sql_equals_the_python_function_at_any_size(small, rule):
    random = np.random.default_rng(0)
    groups = [random.lognormal(1, 0.7, size).round(1).tolist() for size in (1, 2, 3, 9, 210, 900)]
    query = "SELECT mad_filter_of_list(unnest(?), cut := ?, tolerance := ?) AS found"
    results = small.sql(query, [groups, rule.cut, rule.tolerance]).found
    for values, found in zip(groups, results, strict=True):
        expected = mad_filter(values, rule)
        assert list(found["is_outlier"]) == expected.outliers.tolist()
        assert list(found["outliers"]) == sorted(np.compress(expected.outliers, values))
        assert [tuple(each[name] for name in STATISTICS) for each in found["rounds"]] == [
            each.statistics() for each in expected.rounds
        ]
        assert (found["median"], found["mean"]) == approx((np.median(values), np.mean(values)))

"""Good MAGs by their estimates, and what each run adds."""

import csv
from itertools import combinations
from statistics import correlation

import pytest

import binstore
from binstore import BinstoreError
from tests.support.basics import read_tsv, records, rows, table
from tests.support.mags import checkm2, gtdbtk

COUNTS = """SELECT sample, run, high_quality_mags, medium_quality_mags FROM scores
    WHERE scoring = '{}' ORDER BY ALL"""
PUBLIC = {
    "fairy-gut": "{sample}/{run}/quality_report.tsv",
    "nfcore-mag-zymo": "bin_summary.tsv",
    "bigmag": "final_df.tsv",
    "binette-tutorial": "{run}.tsv",
    "taxvamb-gtdbtk": "{sample}.summary.tsv",
}
SCORINGS = {
    "ge": {"high_quality": ">=90,<5", "medium_quality": ">=50,<10"},
    "le": {"high_quality": ">=90,<=5", "medium_quality": ">=50,<=10"},
    "fairy": {"high_quality": ">=70,<5", "medium_quality": ">=50,<5"},
    "gunc": {"require_gunc": True},
}
EXPECTED = {
    "gt90_lt5": ("default", "high_quality_mags"),
    "gt50_lt10": ("default", "medium_quality_mags"),
    "ge90_lt5": ("ge", "high_quality_mags"),
    "ge50_lt10": ("ge", "medium_quality_mags"),
    "ge90_le5": ("le", "high_quality_mags"),
    "ge50_le10": ("le", "medium_quality_mags"),
    "ge70_lt5": ("fairy", "high_quality_mags"),
    "ge50_lt5": ("fairy", "medium_quality_mags"),
    "gt90_lt5_gunc_pass": ("gunc", "high_quality_mags"),
    "gt90_lt5_species": ("default", "high_quality_species"),
    "ge50_lt10_species": ("ge", "medium_quality_species"),
    "bins": ("default", "estimated_bins"),
}


@pytest.fixture(scope="module")
def public(reference, tmp_path_factory):
    db = binstore.connect(tmp_path_factory.mktemp("mags") / "mags.duckdb")
    for dataset, pattern in PUBLIC.items():
        db.ingest(dataset, quality=reference / "real-mags" / dataset / pattern)
    for name, settings in SCORINGS.items():
        db.score(name, **settings)
    return db


def test_all_expected_counts(public, reference):
    scores = {
        (row["dataset"], row["sample"], row["run"], row["scoring"]): row
        for row in records(public, "FROM scores")
    }
    expected = read_tsv(reference / "real-mags/expected_counts.tsv")
    assert len(expected) == sum(key[3] == "default" for key in scores) == 119
    for row in expected:
        key = row["set"], row["set"] if row["sample"] == "-" else row["sample"], row["run"]
        for column, (scoring, metric) in EXPECTED.items():
            found = scores.get((*key, scoring), {}).get(metric)
            assert found == (int(row[column]) if row[column] else None), (key, column)


def test_the_counts_that_fairy_published(public, reference):
    with (reference / "real-mags/fairy-gut/published_counts.csv").open() as file:
        published = [*csv.DictReader(file)]
    totals = {
        (run, scoring): counts
        for run, scoring, *counts in rows(
            public,
            """SELECT run, scoring, sum(high_quality_mags), sum(medium_quality_mags)
            FROM scores WHERE dataset = 'fairy-gut' GROUP BY ALL""",
        )
    }
    assert len(published) == 8
    for row in published:
        run = f"{row['Binner'].replace('MaxBin2*', 'maxbin')}_{row['Coverage']}".lower()
        theirs = [int(row[f"{tier}-quality"]) for tier in ("High", "MH", "Medium")]
        assert [totals[run, "ge"][0], *totals[run, "fairy"]] == theirs, run


def test_all_expected_taxa(public, reference):
    found = rows(
        public,
        """SELECT sample, run, taxon_rank, count(*) FROM mag_taxa
        WHERE dataset = 'taxvamb-gtdbtk' AND scoring = 'default' AND taxon_rank != 'domain'
        GROUP BY ALL
        UNION ALL
        SELECT sample, run, 'bins', count(*) FROM estimates
        WHERE dataset = 'taxvamb-gtdbtk' GROUP BY ALL""",
    )
    assert sorted(found) == sorted(
        (row["sample"], row["run"], rank, int(row[rank]))
        for row in read_tsv(reference / "real-mags/taxvamb-gtdbtk/expected_taxa.tsv")
        for rank in [*row][2:]
    )


def test_values_on_each_limit(db, write):
    on_limits = {
        "c90": (90, 0), "x5": (99, 5), "c50": (50, 0), "x10": (99, 10),
        "odd": (57.3, 2.9), "just": (90.001, 4.999),
    }  # fmt: skip
    for run, estimates in on_limits.items():
        write(f"{run}.tsv", checkm2(("b", *estimates)))
    db.ingest("d", quality="{run}.tsv")
    db.score("le", **SCORINGS["le"])
    db.score("odd", high_quality=">=57.3%, <=2.9%", medium_quality="> 57.3 <2.9")
    query = """SELECT scoring, string_agg(estimated_quality[1], '' ORDER BY run) FROM mags
        GROUP BY scoring"""
    # In order: c50, c90, just, odd, x10, x5.
    assert dict(rows(db, query)) == {"default": "lmhmlm", "le": "mhhmmh", "odd": "lhlhll"}
    assert rows(db, "SELECT high_quality_rule FROM mag_criteria WHERE scoring = 'odd'") == [
        ("at least 57.3% complete and at most 2.9% contaminated",)
    ]
    for limits in ("<90,>5", ">900,<5", "good", "0.9,0.05"):
        with pytest.raises(BinstoreError, match="--high-quality"):
            db.score("bad", high_quality=limits)


def test_a_missing_report_is_a_gap_and_a_new_one_ranks_again(db, cli, write):
    good = [(f"b{n}", 95, 1) for n in range(3)]
    write("s1/a.tsv", checkm2(*good))
    write("s1/b.tsv", checkm2(*good[:2]))
    write("s2/b.tsv", checkm2(*good[:2]))
    write("s1/none.tsv", checkm2())
    write("s2/none.tsv", "")
    db.ingest("d", quality="{sample}/{run}.tsv")
    assert rows(db, COUNTS.format("default")) == [
        ("s1", "a", 3, 3), ("s1", "b", 2, 2), ("s1", "none", 0, 0), ("s2", "b", 2, 2),
    ]  # fmt: skip
    board = "SELECT run, n_samples FROM leaderboard WHERE rank = 1"
    assert ("a", 2) not in rows(db, board)
    for command in ["leaderboard", "leaderboard --overall", "diff a b"]:
        printed = cli(*command.split()).stdout
        assert "rest on CheckM2 estimates" in printed
        assert "High quality is over 90% complete and under 5% contaminated" in printed
    write("s2/a.tsv", checkm2(*good))
    db.ingest("d", quality="{sample}/{run}.tsv")
    assert rows(db, board) == [("a", 2)]


def test_all_runs_are_judged_by_one_program(db, write):
    write("checkm2/a.tsv", checkm2(("x", 95, 1)))
    for run in "ab":
        write(f"checkm/{run}.tsv", "Bin Id\tCompleteness\tContamination\nx\t60\t1\n")
    write("gunc/a.tsv", "genome\tclade_separation_score\nx\t0.46\n")
    db.ingest("d", quality="*/{run}.tsv")
    db.score("two", estimates_from="checkm2")
    db.score("gunc", require_gunc=True)
    assert rows(db, COUNTS.format("default")) == [("d", "a", 0, 1), ("d", "b", 0, 1)]
    assert rows(db, COUNTS.format("two")) == [("d", "a", 1, 1)]
    assert rows(db, COUNTS.format("gunc")) == [("d", "a", 0, 0)]


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """Three runs on four genomes of ten contigs: c0 to c9, c10 to c19 and so on."""
    home = tmp_path_factory.mktemp("versions")
    runs = {
        "a": {"a0": (range(10), 95, 1), "a1": (range(10, 17), 70, 0),
              "junk": (range(20, 40), 99, 90)},
        "b": {"b0": (range(1, 9), 92, 0), "b1": (range(10, 20), 99, 0),
              "b2": (range(20, 26), 60, 0)},
        "c": {"c0": (range(6), 60, 0), "c3": (range(30, 40), 99, 1), "c2": (range(23, 29), 61, 0)},
    }  # fmt: skip
    for run, bins in runs.items():
        members = [(f"c{n}", name) for name, (contigs, *_) in bins.items() for n in contigs]
        (home / f"{run}.bins").write_text(table("contig bin", members))
        (home / f"{run}.checkm2").write_text(checkm2(*((b, *v[1:]) for b, v in bins.items())))
        (home / f"{run}.gtdb").write_text(gtdbtk(**{b: f"Genus sp{b[1]}" for b in bins}))
    (home / "sheet.tsv").write_text(
        table("run path tool", [("a", "a.bins", "A"), ("b", "b.bins", "B"), ("c", "c.bins", "B")])
    )
    truth = [(f"c{n}", f"g{n // 10}", 1000) for n in range(40)]
    (home / "truth.tsv").write_text(table("contig genome length", truth))
    db = binstore.connect(home / "versions.duckdb")
    reports = [home / "{run}.checkm2", home / "{run}.gtdb"]
    db.ingest("d", sheet=home / "sheet.tsv", truth=home / "truth.tsv", quality=reports)
    return db


def test_mags_are_grouped_where_they_share_over_half_of_the_smaller(versions):
    groups = """SELECT list(bin ORDER BY NOT is_best, bin), min(n_runs) FROM mag_groups
        GROUP BY mag_group ORDER BY mag_group"""
    # b0 scores 0.92 and a0 0.90. b2 and c2 share exactly half.
    assert rows(versions, groups) == [
        (["b1", "a1"], 2), (["c3"], 1), (["b0", "a0", "c0"], 3), (["c2"], 1), (["b2"], 1),
    ]  # fmt: skip


def test_sets_of_runs_count_each_group_once(versions):
    members = rows(versions, "SELECT run, mag_group, estimated_quality FROM mag_groups")
    expected = {
        runs: tuple(
            len({group for run, group, quality in members if run in runs and quality in wanted})
            for wanted in (["high"], ["high", "medium"])
        )
        for size in (1, 2, 3)
        for runs in combinations("abc", size)
    }
    found = rows(versions, "SELECT runs, high_quality_mags, medium_quality_mags FROM run_sets")
    assert {tuple(runs): tuple(counts) for runs, *counts in found} == expected
    assert rows(versions, "SELECT runs FROM run_sets WHERE n_runs = 2 AND place = 1") == [
        (["b", "c"],)
    ]


def test_taxa_that_only_one_run_or_tool_has(versions):
    assert rows(versions, "SELECT taxon, tool, run FROM unique_taxa ORDER BY taxon") == [
        ("Genus sp2", "B", None),
        ("Genus sp3", "B", "c"),
    ]


def test_the_two_rankings_stand_side_by_side(versions):
    query = "SELECT run, estimated_rank, true_rank, round(spearman, 9) FROM estimate_ranks"
    # By the truth, each run has one whole genome, so nothing can be correlated.
    assert rows(versions, query) == [("a", 2, 1, None), ("b", 1, 1, None), ("c", 2, 1, None)]


def test_drep_groups_the_mags_of_runs_without_memberships(db, write):
    write("all.tsv", checkm2(("vamb_1", 95, 1), ("vamb_2", 80, 1), ("concoct_1", 99, 0)))
    write("Cdb.csv", "genome,secondary_cluster\nvamb_1.fa,1_1\nvamb_2.fa,2_0\nconcoct_1.fa,1_1\n")
    db.ingest("d", quality=["all.tsv", "Cdb.csv"])
    assert rows(db, "SELECT bin, mag_group, is_best FROM mag_groups ORDER BY bin") == [
        ("concoct_1", 1, True), ("vamb_1", 1, False), ("vamb_2", 2, True),
    ]  # fmt: skip


def test_the_rankings_agree_by_spearman(demo):
    query = """SELECT high_quality_mags, high_quality_genomes, spearman FROM estimate_ranks
        WHERE dataset = 'demo-gut' """
    *counts, found = zip(*rows(demo, query), strict=True)
    places = [[sum((n > m) + (n == m) / 2 for m in own) for n in own] for own in counts]
    assert found == pytest.approx([correlation(*places)] * 7)


@pytest.mark.parametrize(("n_runs", "n_matched"), [(300, 300), (301, 0)])
def test_mags_are_matched_by_overlap_in_up_to_300_runs(db, write, caplog, n_runs, n_matched):
    runs = [f"r{n}" for n in range(n_runs)]
    db.ingest(
        "d",
        write("bins.tsv", table("run contig bin", [(run, "c1", "x") for run in runs])),
        quality=write(
            "q.tsv", table("run Name Completeness Contamination", [(r, "x", 95, 1) for r in runs])
        ),
    )
    assert rows(db, "SELECT count(*) FROM mag_groups WHERE mag_group = 1") == [(n_matched,)]
    assert ("too many runs to match" in caplog.text) == (not n_matched)

from dataclasses import replace

import pytest

from classifier import Category, Settings
from classifier.lab import Bench, Options, study
from tests.lab.archives import (
    CLUES,
    TREE,
    archive,
    clue_at_the_end,
    clue_in_source,
    clue_in_title,
    figures,
    filler,
    no_clue,
    table,
)


def run(name, examples, tree=TREE, **options):
    return study(name)(Bench(examples, tree, options=Options(**{"folds": 4} | options)))


def test_features_finds_that_only_the_amount_of_text_matters():
    examples = archive(lambda key, chance: clue_at_the_end(key, chance) | {"title": "Reuters"}, 150)
    findings = study("features")(Bench(examples, TREE, Settings("de"), Options(by_date=True)))

    assert len(figures(findings)) == 48
    assert all((f1 > 0.9) == name.endswith("whole text") for name, f1 in figures(findings).items())
    effects = table(findings, "ANOVA")
    assert len(effects) == 15
    assert [name for name, row in effects.items() if row["Verdict"] == "clear"] == ["text"]
    assert any(said.startswith("The choice of text matters") for said in findings.conclusions)
    assert len({chart.reaches for chart in findings.sections[1].charts}) == 1
    assert findings.conclusions[-1].startswith("The built-in blocklist is English")


def test_noise_is_not_called_a_win():
    findings = run("title-weight", archive(no_clue))

    assert [row.levels["title weight"] for row in findings.rows] == ["0.25", "0.5", "1", "2", "4", "8", "16"]
    assert len(set(figures(findings).values())) > 1
    assert findings.conclusions[0].startswith("No setting is clearly better than the baseline")
    (chart,) = findings.sections[0].charts
    assert "title weight 1 (baseline)" in chart.labels
    assert max(chart.reaches) > max(chart.series["Within noise"])


def test_a_telling_source_wins_by_name_and_smoothed():
    findings = run("source", archive(clue_in_source))

    f1 = figures(findings)
    assert f1.pop("no source") < 0.45
    assert len(f1) == 6
    assert min(f1.values()) > 0.95
    assert "clearly beats the baseline, “no source”" in findings.conclusions[0]


def test_an_archive_with_one_source_is_told_so():
    assert "do not differ in source" in run("source", archive(clue_in_title), by_date=True).conclusions[-1]


def test_stepwise_reads_on_when_the_title_says_nothing():
    def half_in_the_title(key, chance):
        return (
            {"title": CLUES[key], "body": "brief"}
            if chance.random() < 0.5
            else {"title": "news", "body": "long " * 300 + CLUES[key]}
        )

    findings = run("structure", archive(half_in_the_title), by_date=True)

    f1 = figures(findings)
    assert f1["stepwise"] == f1["whole text at once"] == 1
    assert f1["independent links"] < 0.8
    assert "“whole text at once”. Against that it is not clearly different" in findings.conclusions[-1]


def test_top_down_reports_what_the_parents_block():
    def gas_looks_like_wind(key, chance):
        return {"title": "barrel" if key == "oil" else "turbine"}

    examples = [e for number, e in enumerate(archive(gas_looks_like_wind)) if e.categories != {"gas"} or number < 60]
    findings = run("structure", examples)

    blocked = table(findings, "In “top-down”")["Fuels"]
    assert (blocked["True labels under it"], blocked["Blocked"]) == ("60", "20")
    # Among its siblings, "turbine" means gas.
    assert blocked["Of those, the child said yes"] == "20"
    assert figures(findings, "micro_recall")["top-down with chains"] == 0.8


def test_a_chain_passes_on_an_earlier_verdict():
    def many_clues(key, chance):
        return {"title": f"{CLUES[key]}{chance.choice('abcd')}x {filler(chance, 1)}"}

    twins = [
        replace(e, categories=e.categories | {f"{key} twin" for key in e.categories}) for e in archive(many_clues, 180)
    ]
    flat = [Category(key + twin, key + twin) for key in CLUES for twin in ("", " twin")]
    findings = run("structure", twins, flat, by_date=True)

    nodes = figures(findings, "nodes_per_tree")
    assert nodes["chain, 100% of inputs"] < 0.75 * nodes["independent links"]
    assert figures(findings)["chain, 100% of inputs"] == pytest.approx(1, abs=0.05)
    assert "top-down" not in nodes
    assert "Top-down was left out, because no category here has a parent." in findings.conclusions


def test_presets_sets_the_thesis_beside_the_settings_in_force():
    f1 = figures(run("presets", archive(clue_at_the_end), by_date=True))

    assert f1["the thesis’s best"] < 0.6
    assert min(f1["our rules alone"], f1["our rules and wording"]) > 0.9

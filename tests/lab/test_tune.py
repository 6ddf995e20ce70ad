from dataclasses import replace

import numpy as np
import pytest

from classifier import ClassifierError, Settings, TooFewExamples
from classifier.dataset import prepare
from classifier.lab import Bench, Options, search, study, tuning
from tests.lab.archives import TREE, archive, clue_at_the_end, no_clue

LEAD_ONLY = Settings(text="lead")


@pytest.fixture
def one_knob(monkeypatch):
    monkeypatch.setattr(search, "KNOBS", {"text": search.KNOBS["text"]})


def test_every_value_of_every_knob_is_a_valid_setting():
    for name, knob in search.KNOBS.items():
        assert [getattr(Settings(**{name: value}), name) for value in knob.values] == list(knob.values)


def test_the_search_climbs_several_steps_and_ignores_tiny_gains():
    def score(settings):
        return -abs(np.log(settings.cost / 2)) + settings.tree_leaves / 1e6

    *_, best = search.climb(Settings(cost=0.05), score, frozenset())

    assert best == Settings(cost=2)


@pytest.mark.parametrize("settings", [LEAD_ONLY, Settings(phrases=False), Settings(text="title", phrases=False)])
def test_one_reading_gives_what_each_setting_would_have_read(settings):
    def cells(dataset):
        common = dataset.with_common_terms(1)
        terms = [common.lexicon.terms[term] for term in common.counts.terms]
        return set(
            zip(common.counts.rows().tolist(), terms, map(tuple, common.counts.mentions.T.tolist()), strict=True)
        )

    examples = archive(clue_at_the_end, 30)

    assert cells(search.as_read(prepare(examples, TREE, Settings()), settings)) == cells(
        prepare(examples, TREE, settings)
    )


def test_a_real_gain_is_found_and_confirmed(one_knob):
    findings = study("tune")(Bench(archive(clue_at_the_end), TREE, LEAD_ONLY))

    assert (findings.proposal.changes, findings.proposal.is_clear) == ({"text": "text"}, True)
    assert findings.conclusions[0].startswith("The tuned settings are clearly better.")


def test_a_gain_that_the_newest_articles_do_not_share_is_no_win(one_knob):
    examples = archive(clue_at_the_end, 150)
    examples[120:] = [replace(e, document=replace(e.document, body="")) for e in examples[120:]]

    findings = study("tune")(Bench(examples, TREE, LEAD_ONLY))

    assert not (findings.proposal and findings.proposal.is_clear)
    assert "clearly" not in findings.conclusions[0]


@pytest.mark.parametrize("by_date", [True, False])
def test_the_search_never_sees_the_articles_of_the_check(by_date):
    searched, checked = tuning._splittings(prepare(archive(no_clue), TREE, Settings()), by_date, seed=0)

    assert len(searched.splits) == 3
    assert set(checked.tested).isdisjoint(np.concatenate([[*s.train, *s.test] for s in searched.splits]))


def test_the_search_stops_within_its_budget(monkeypatch):
    clock, fit = [0], tuning.held_out

    def ten_seconds_a_model(*arguments):
        outcome = fit(*arguments)
        clock[0] += 10
        return outcome

    monkeypatch.setattr("classifier.lab.bench.monotonic", lambda: clock[0])
    monkeypatch.setattr(tuning, "held_out", ten_seconds_a_model)

    findings = study("tune")(Bench(archive(no_clue), TREE, options=Options(minutes=2)))

    assert 60 <= clock[0] <= 120
    assert any("until the time ran out" in said for said in findings.conclusions)


def test_a_budget_too_small_for_one_model_is_refused():
    with pytest.raises(ClassifierError, match="Allow more minutes"):
        study("tune")(Bench(archive(no_clue), TREE, options=Options(minutes=1e-9)))


def test_a_small_archive_is_refused():
    with pytest.raises(TooFewExamples, match="needs 100 different labelled articles, and there are 60"):
        study("tune")(Bench(archive(no_clue, 60), TREE))


def test_no_time_is_spent_on_recency_without_dates(monkeypatch):
    monkeypatch.setattr(search, "KNOBS", {"recency": search.KNOBS["recency"]})
    undated = [replace(e, document=replace(e.document, published=None)) for e in archive(no_clue)]

    findings = study("tune")(Bench(undated, TREE))

    assert [row.setting for row in findings.rows] == [tuning.CURRENT]

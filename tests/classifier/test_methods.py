"""Each setting, on an archive where it alone makes the difference."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from classifier import Category, CategoryCondition, Document, SourceCondition
from classifier.chain import chain_order, correlations
from classifier.sources import SourceRates
from tests.classifier.desks import example, suggestions, sure_of, told_apart_by, trained
from tests.lab.archives import filler

CLUES = {"oil": "barrels", "gas": "methane", "wind": "turbines"}


def confidence(model, key, body):
    return model.explain(Document("", body), key).confidence


def test_text_selection_reads_no_further_than_it_says():
    examples = told_apart_by(CLUES, write=lambda clue, padding: (clue, f"{clue} {padding}"))
    places = {"title": ("barrels", ""), "lead": ("", "barrels"), "text": ("", "and so on " * 60 + "barrels")}

    def read(text):
        model = trained(examples, text=text)
        return [place for place, article in places.items() if "barrels" in suggestions(model, *article)[0].words]

    assert [read(text) for text in places] == [["title"], ["title", "lead"], ["title", "lead", "text"]]


def test_the_title_weight_settles_a_quarrel_between_title_and_body():
    def winner(weight):
        return suggestions(trained(told_apart_by(CLUES), title_weight=weight), "barrels", "methane")[0].category

    assert (winner(16), winner(0.1)) == ("oil", "gas")


def test_phrases_tell_apart_what_single_words_cannot():
    examples = told_apart_by({"banks": "interest rate", "polls": "rate interest"})

    (suggestion,) = suggestions(trained(examples), "", "The Interest Rates rose")

    assert (suggestion.category, suggestion.rule.words) == ("banks", ("Interest Rates",))
    assert confidence(trained(examples, phrases=False), "banks", "interest rate") < 0.7 < suggestion.confidence


def test_a_word_in_too_few_articles_is_not_learned():
    examples = [*told_apart_by(CLUES), *[example("", "brent barrels", "oil")] * 3]
    assert "brent" in trained(examples).links.lexicon.terms
    assert "brent" not in trained(examples, min_documents=4).links.lexicon.terms


def test_no_rule_or_score_uses_any_form_of_a_blocked_word():
    model = trained(told_apart_by(CLUES | {"oil": "barrels crude"}), blocklist=["Barrel"])

    assert confidence(model, "oil", "barrels") == confidence(model, "oil", "")
    assert "barrel" not in " ".join(rule.text({}) for rule in model.rules("oil"))
    assert sure_of(model, "", "barrels crude") == {"oil"}


def test_heavier_examples_prevail():
    disputed = [example("", "tanker", key, weight=weight) for key, weight in (("oil", 0.1), ("gas", 5))] * 10
    assert sure_of(trained(told_apart_by(CLUES) + disputed), "", "tanker") == {"gas"}


def test_with_recency_the_desk_s_new_habit_prevails():
    habits = [example("", "tanker", key) for key in ["oil"] * 30 + ["gas"] * 15]
    mixed = [each for pair in zip(habits, told_apart_by(CLUES), strict=False) for each in pair]
    start = datetime(2026, 1, 1, tzinfo=UTC)
    dated = [replace(e, document=replace(e.document, published=start + timedelta(n))) for n, e in enumerate(mixed)]

    assert confidence(trained(dated, recency=8), "gas", "tanker") > confidence(trained(dated), "gas", "tanker")


def test_a_category_s_name_helps_it_before_it_has_many_examples():
    examples = [*told_apart_by(CLUES), example("", "electrolysers", "h2")]
    tree = [*(Category(key, "#") for key in CLUES), Category("h2", "Hydrogen")]

    assert suggestions(trained(examples, tree), "Hydrogen plant opens")[0].category == "h2"
    assert suggestions(trained(examples, tree, category_names=False), "Hydrogen plant opens")[0].category != "h2"


@pytest.mark.parametrize("source", ["name", "smoothed"])
def test_a_rule_names_the_source_when_only_that_tells(source):
    chance = random.Random(0)
    examples = [example("", filler(chance, 8), key, source=f"{key} Daily") for key in [*CLUES] * 40]

    (suggestion,) = suggestions(trained(examples, source=source, rules_only=True), source="GAS  daily")

    assert suggestion.category == "gas"
    assert SourceCondition("gas Daily") in suggestion.rule.conditions
    assert sure_of(trained(examples, source="none"), "", "", "gas Daily") == set()


def test_a_source_s_rate_is_pulled_toward_the_usual_one():
    targets, sources = np.array([[1], [1], [0], [0], [0], [0], [0], [0]], bool), np.array([0, 0, *[-1] * 6])

    rates = SourceRates.fit(["AFP"], sources, targets, np.ones_like(targets), smoothing=2)

    assert 0.25 * np.exp(rates.lifts[:, 0]) == pytest.approx([(2 * 0.25 + 2 * 1) / (2 + 2), 0.25], abs=0.001)


def test_the_category_that_the_others_predict_best_goes_last():
    wheat, corn, ships = np.random.default_rng(0).random((3, 400)) < 0.2
    assert chain_order(correlations(np.column_stack([wheat, wheat | corn, corn, ships])))[-1] == 1


def test_the_chain_beats_independent_links_where_a_category_follows_from_others():
    chance = random.Random(0)
    words = {crop: [f"{crop}{letter}ish" for letter in "bcd"] for crop in ("wheat", "maize", "ships")}
    examples = [
        example("", f"{filler(chance, 6)} {chance.choice(words[crop])}", crop, *["grain"] * (crop != "ships"))
        for crop in [*words, "ships"] * 45
    ]
    chained, apart = (trained(examples, rules_only=True, tree_leaves=4, chain_inputs=n) for n in (5, 0))

    assert chained.estimate.micro.f1 > apart.estimate.micro.f1
    assert any(CategoryCondition("wheat") in rule.conditions for rule in chained.rules("grain"))


def test_a_desk_s_preference_trades_misses_for_wrong_suggestions():
    chance = random.Random(0)
    noisy = [
        replace(each, categories=frozenset([chance.choice([*CLUES])])) if chance.random() < 0.5 else each
        for each in told_apart_by(CLUES, each=60)
    ]
    keen, balanced, wary = (
        trained(noisy, preference=preference, best_guess=False).estimate.micro
        for preference in ("miss_less", "balanced", "fewer_wrong")
    )

    assert keen.recall > balanced.recall > wary.recall
    assert keen.precision < wary.precision

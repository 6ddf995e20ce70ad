import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier import CategoryCondition, Document, Overrides, Rule, SourceCondition, WordCondition, spans
from classifier.conditions import with_condition
from tests.classifier.desks import example, suggestions, told_apart_by, trained

# Each word's forms, so that the check below needs nothing of the tokeniser or the stemmer.
FORMS = [
    ("barrel", "barrels", "BARRELS"),
    ("tanker", "Tankers"),
    ("drill", "drilling", "drilled"),
    ("wheat", "Wheat"),
    ("harvest", "harvested"),
    ("port", "ports"),
    ("price", "prices"),
]
WORD_OF = {form: forms[0] for forms in FORMS for form in forms}
TOKENS = [*WORD_OF, "the", "of", "42"]
SOURCES = ["", "AFP", "Wire", "Farm Weekly"]
VARIANTS = {
    "default": {},
    "rules only": {"rules_only": True},
    "named sources": {"rules_only": True, "source": "name"},
    "lead": {"text": "lead"},
}


@cache
def tangled_model(variant):
    """Its categories depend on counts, places, phrases, sources and each other, with some noise."""
    chance, examples = random.Random(0), []
    for _ in range(600):
        title, lead, rest = (" ".join(chance.choices(TOKENS, k=size)) for size in (2, 5, 4))
        source, text = chance.choice(SOURCES), f"{title} {lead} {rest}".lower()
        holds = {
            "oil": "barrel" in title.lower() or text.count("drill") > 2,
            "grain": "wheat" in lead.lower() and source != "Wire",
            "ships": "port " in text and "tanker" in text,
            "farms": source == "Farm Weekly",
        }
        holds["goods"] = holds["oil"] or holds["grain"]
        keys = [key for key, held in holds.items() if held != (chance.random() < 0.03)]
        examples.append(example(title, f"{lead} {'42 ' * 170}{rest}", *keys, source=source))
    return trained(examples, **VARIANTS[variant])


def holds(condition, document, suggested):
    if isinstance(condition, CategoryCondition):
        return (condition.category in suggested) == condition.present
    if isinstance(condition, SourceCondition):
        return (document.source in (condition.source, *condition.others)) == condition.present
    lead = document.body[: f"{document.body:<500} ".index(" ", 499)]
    body = {"title": "", "lead": lead, "text": document.body}[condition.where]
    words, wanted = [WORD_OF.get(t) for t in f"{document.title} . {body}".split()], condition.word.split()
    count = sum(words[at : at + len(wanted)] == [WORD_OF[w] for w in wanted] for at in range(len(words)))
    if condition.present:
        return count >= condition.at_least and condition.found in " ".join(f"{document.title} {body}".split())
    return count < condition.at_least


def texts(most):
    return st.lists(st.sampled_from(TOKENS), max_size=most).map(" ".join)


bodies = st.builds(lambda lead, gap, rest: f"{lead} {'42 ' * gap}{rest}", texts(8), st.integers(140, 170), texts(8))


@pytest.mark.parametrize("variant", VARIANTS)
@settings(max_examples=60)
@given(
    document=st.builds(Document, texts(4), bodies | texts(8), st.sampled_from([*SOURCES, "Unheard of"])),
    overrides=st.sampled_from(
        [
            Overrides(),
            Overrides(merged={"oil": "grain"}),
            Overrides(excluded=frozenset(["grain"])),
            Overrides(thresholds={"oil": 0.999, "grain": 0.01}),
        ]
    ),
)
def test_no_condition_is_ever_false_for_its_article(variant, document, overrides):
    model = tangled_model(variant)
    (prediction,) = model.suggest([document], overrides)
    suggested = {each.category for each in prediction.suggestions}
    explained = filter(None, (model.explain(document, category.key, overrides) for category in model.categories))

    for each in (*prediction.suggestions, *prediction.alternatives, *explained):
        assert [c for c in each.rule.conditions if not holds(c, document, suggested)] == []
        assert 0 <= each.rule.confirmed <= each.rule.matched


def test_the_model_under_that_test_has_every_kind_of_condition():
    model = tangled_model("rules only")
    conditions = [c for category in model.categories for rule in model.rules(category.key) for c in rule.conditions]
    words = [condition for condition in conditions if isinstance(condition, WordCondition)]

    assert {type(condition) for condition in conditions} == {WordCondition, SourceCondition, CategoryCondition}
    assert {word.where for word in words} == {"title", "lead", "text"}
    assert max(word.at_least for word in words) > 1


def test_a_tree_s_rules_share_out_the_articles_and_each_article_meets_one():
    model, document = tangled_model("default"), Document("Tankers", "port prices")
    rules = model.rules("ships")

    assert sum(rule.matched for rule in rules) == model.tree("ships").rule.matched
    assert model.leaves_reached([document], "ships")[0] in rules


def test_a_rule_shows_a_real_word_the_article_s_spelling_and_its_record():
    model = trained(told_apart_by({"oil": "refineries", "wind": "turbines"}))

    (suggestion,) = suggestions(model, "", "A REFINERY closes")

    assert suggestion.rule.text({}) == "The text mentions “refinery”"
    assert model.rules("oil")[0].text({}) == "The text mentions “refineries”"
    assert suggestion.rule.words == ("REFINERY",)
    assert suggestion.rule.record == "Editors chose this for 20 of 20 such articles"


def test_why_not_says_what_is_missing():
    why_not = trained(told_apart_by({"oil": "barrels", "wind": "turbines"})).explain(Document("turbines"), "oil")

    assert why_not.rule.text({}) == "The text does not mention “barrels”"
    assert not why_not.rule.supports


def test_repeated_tests_on_a_word_are_merged():
    once, thrice = WordCondition("oil"), WordCondition("oil", "lead", 3)
    assert with_condition([once], thrice) == with_condition([thrice], once) == (thrice,)


@pytest.mark.parametrize(
    ("tests", "sentence"),
    [
        ([("oil", "title"), ("oil", "text", 3)], "The text mentions “oil” at least 3 times (including in the title)"),
        ([("oil",), ("oil", "text", 2, False)], "The text mentions “oil” just once"),
        ([("oil", "lead", 2), ("oil", "lead", 5, False)], "The lead mentions “oil” 2 to 4 times"),
        ([("oil",), ("gas", "text", 2)], "The text mentions “gas” at least twice and “oil”"),
        (
            [("oil", "title"), ("gas", "text", 3, False)],
            "The title mentions “oil”, but the text mentions “gas” at most twice",
        ),
        ([("oil",), ("oil", "title", 1, False)], "The text mentions “oil”, but the title does not mention “oil”"),
        ([], "Any article"),
    ],
)
def test_counts_read_as_a_person_would_say_them(tests, sentence):
    assert Rule(tuple(WordCondition(*test) for test in tests), True, 4, 3).text({}) == sentence


def test_one_line_folds_a_run_of_absent_words():
    absent = (WordCondition(word, present=False) for word in ("palm", "olive"))
    rule = Rule((WordCondition("oil", "title", 2), *absent), True, 4, 3)

    assert rule.summary({}) == "The title mentions “oil” at least twice, and none of 2 exceptions applies"
    assert rule.text({}).endswith(", but the text does not mention “palm” or “olive”")
    assert rule.record.endswith("(few examples)")


def test_highlights_cover_every_form_of_a_word_or_phrase():
    document = Document("Barrels (of crude oil)", "One barrel. Crude  oils, not crudely.")

    found = spans(document, ["barrel", "crude oil"], "en")

    assert [document.title[start:end] for start, end in found.title] == ["Barrels", "crude oil"]
    assert [document.body[start:end] for start, end in found.body] == ["barrel", "Crude  oils"]

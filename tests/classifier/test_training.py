from dataclasses import replace

import pytest

from classifier import Category, Document, InvalidSettings, Overrides, Settings, TooFewExamples, train
from tests.classifier.desks import FLAT, beats, example, suggestions, sure_of, told_apart_by, trained
from tests.stories import BEATS, story_about


@pytest.fixture(scope="module")
def model():
    return train(beats(), FLAT)


@pytest.mark.parametrize("rules_only", [False, True])
def test_a_new_story_gets_its_category_with_a_supporting_rule(rules_only):
    model = trained(beats(), FLAT, rules_only=rules_only)

    for beat in BEATS:
        (suggestion,) = suggestions(model, *story_about(beat, number=101))
        assert (suggestion.category, suggestion.rule.supports, suggestion.best_guess) == (beat, True, False)
        assert set(" ".join(suggestion.rule.words).split()) <= set(BEATS[beat].split())


def test_training_twice_gives_the_same_bytes(model):
    assert train(beats(), FLAT).to_bytes() == model.to_bytes()


def test_progress_only_rises_and_an_error_in_it_stops_training():
    shares = []
    train(beats(), FLAT, progress=lambda share, message: shares.append(share))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)

    with pytest.raises(ZeroDivisionError):
        train(beats(), FLAT, progress=lambda share, message: 1 / (share < 0.5))


@pytest.mark.parametrize("rules_only", [False, True])
def test_categories_with_no_one_or_only_positive_examples(rules_only):
    examples = [replace(each, categories=each.categories | {"all"}) for each in beats()]
    examples.append(example("Tidal lagoon", "A tidal lagoon opens", "tidal", "all"))
    tree = [*FLAT, Category("all", "Everything"), Category("tidal", "Tidal"), Category("none", "Fusion")]

    model = trained(examples, tree, rules_only=rules_only)

    assert sure_of(model, *story_about("oil")) == {"oil", "all"}
    assert model.explain(Document("Fusion"), "none") is None
    assert model.explain(Document("Tidal lagoon", "A tidal lagoon"), "tidal").confidence > 0


def test_one_example_is_enough_to_train_and_none_is_refused():
    assert sure_of(trained([example("Crude rises", "", "oil")]), "Crude falls") == {"oil"}
    with pytest.raises(TooFewExamples):
        train([example("Crude rises", "")], FLAT)


def test_an_empty_title_or_body_is_fine(model):
    assert sure_of(model, BEATS["gas"], "") == sure_of(model, "", BEATS["gas"]) == {"gas"}
    assert sure_of(model, "", "") == set()
    assert trained([example("", "", "oil"), example("", "", "gas")]).suggest([Document()])


def test_when_nothing_passes_the_best_guess_is_marked(model):
    (guess,) = suggestions(model, "A quiet day")
    assert guess.best_guess
    assert guess.confidence < model.threshold
    assert suggestions(trained(beats(), FLAT, best_guess=False), "A quiet day") == ()


def test_a_parent_used_alone_is_suggested_only_when_no_child_is():
    tree = [Category("fuels", "#"), Category("oil", "#", "fuels"), Category("wind", "#")]
    model = trained(told_apart_by({"fuels": "burning", "oil": "burning barrels", "wind": "turbines"}), tree)

    assert sure_of(model, "", "burning barrels") == {"oil"}
    assert sure_of(model, "", "burning") == {"fuels"}


def test_articles_filed_before_a_category_existed_do_not_count_against_it():
    older = [example("", "hydrogen cables", "power"), example("", "barrels", "oil")] * 60
    newer = [example("", "hydrogen cables", "power", "h2"), example("", "cables", "power")] * 8

    def confidence(examples):
        return trained(examples + newer).explain(Document("", "hydrogen cables"), "h2").confidence

    assert confidence([replace(each, unknown=frozenset(["h2"])) for each in older]) > 0.5 > confidence(older)


def test_a_merged_category_answers_as_its_target_and_a_removed_one_never_does(model):
    merged = Overrides(merged={"gas": "oil"})
    assert [s.category for s in suggestions(model, *story_about("gas", "oil"), overrides=merged)] == ["oil"]

    (prediction,) = model.suggest([Document(*story_about("gas"))], Overrides(excluded=frozenset(["gas"])))
    assert "gas" not in {each.category for each in prediction.suggestions + prediction.alternatives}


def test_an_article_gets_the_same_answer_alone_as_in_a_batch(model):
    documents = [Document(*story_about(*pair)) for pair in (["oil"], ["gas", "wind"], ["solar"])]
    assert model.suggest(documents) == [model.suggest([document])[0] for document in documents]


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"tree_leaves": 1}, "from 2 to 1024"),
        ({"phrases": "yes"}, "true or false"),
        ({"text": "body"}, "one of title, lead, text"),
        ({"language": "German"}, "language code"),
        ({"leaves": 3}, "no setting called “leaves”"),
    ],
)
def test_a_bad_setting_is_named(values, complaint):
    with pytest.raises(InvalidSettings, match=complaint):
        Settings.from_dict(values)

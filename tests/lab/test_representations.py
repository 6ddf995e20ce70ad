import numpy as np
import pytest
from scipy import sparse

from classifier import TooFewExamples
from classifier.lab import Bench, Options, study
from classifier.lab.learners import REPRESENTATIONS
from classifier.lab.wins import Tournament, pairs
from tests.lab.archives import TREE, archive, figures, filler, no_clue, table

BY_NAME = {representation.name: representation for representation in REPRESENTATIONS}


def test_the_representations_are_the_papers_twenty():
    plain = ["01", "idf", *(norm + name for norm in ("", "norm-") for name in ("tf", "logtf", "tfidf", "logtfidf"))]

    assert sorted(BY_NAME) == sorted(stem + name for stem in ("", "m-") for name in plain)
    assert [len(pairs(transform)[0]) for transform in ("stemming", "normalisation", "logtf", "idf")] == [10, 8, 8, 10]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("01", [1, 1]),
        ("idf", [1, 4]),
        ("tf", [3, 1]),
        ("logtf", [np.log(4), np.log(2)]),
        ("logtfidf", [np.log(4), 4 * np.log(2)]),
        ("norm-tfidf", [0.6, 0.8]),
    ],
)
def test_weights(name, expected):
    counts = sparse.csr_array([[3.0, 1.0]])

    assert BY_NAME[name].weigh(counts, np.array([1, 4])).toarray()[0] == pytest.approx(expected)
    assert counts.data.tolist() == [3, 1]


def test_wins_and_losses_count_clear_differences_only():
    right = np.random.default_rng(0).integers(60, 63, (2, 20, 1, 1, 1)) + np.zeros((2, 20, 2, 5, 20), int)
    right[:, :, 0, 1, [each.stemmed for each in REPRESENTATIONS]] += 20
    tournament = Tournament(np.stack([right, 100 - right, 100 - right, right], axis=-1))

    balance = {row.setting: row.measures["f1_wins_minus_losses"] for row in tournament.rows()}
    assert (balance["linear SVM, m-tf, all terms"], balance["linear SVM, tf, all terms"]) == (20, -20)
    assert balance["linear SVM, m-tf, 1000 terms"] == 0
    said = [sentence for section in tournament.sections({"a": 1, "b": 1}) for sentence in section.conclusions]
    assert "Using stemming clearly helps linear SVM (with all terms)." in said
    assert "linear SVM scored highest" in said[0]
    assert said[0].endswith("It clearly beats the other learners.")
    assert "Using idf makes no clear difference to any learner." in said


def test_stemming_helps_when_a_clue_has_many_forms_and_late_text_is_unread():
    endings = ["", "s", "ed", "ing", "ion", "ions", "ive", "ively", "er", "ers", "able", "ment", "ful", "ness", "ings"]

    def inflected(key, chance):
        word = {"oil": "extract", "gas": "connect", "wind": "direct"}[key] + chance.choice(endings)
        return {"title": word, "body": f"{'the ' * 60}{key} {filler(chance, 1)}"}

    findings = study("representations")(Bench(archive(inflected, 48), TREE, options=Options(categories=1, runs=1)))

    accuracy = figures(findings, "accuracy")
    assert len(accuracy) == 20 * 2 * 5
    assert accuracy["tree, m-tf, all terms"] > 0.9 > accuracy["tree, tf, all terms"]
    assert table(findings, "by category")["Fuels > Oil"]["Articles"] == "32"


def test_too_few_articles_are_refused():
    with pytest.raises(TooFewExamples, match="a category with 8 articles"):
        study("representations")(Bench(archive(no_clue, 12), TREE))


def test_the_highest_of_equal_learners_is_not_called_a_winner():
    right = np.random.default_rng(0).integers(55, 65, (2, 20, 2, 5, 20))
    tournament = Tournament(np.stack([right, 100 - right, 100 - right, right], axis=-1))

    learners, representations = tournament.sections({"a": 1, "b": 1})[0].conclusions
    assert learners.endswith("could be noise.")
    assert "clearly beats none" in representations

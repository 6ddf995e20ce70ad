import pytest

from classifier import Document, Example, Tally
from classifier.evaluation import Archive, describe, measure


def filed(*label_sets, unknown=""):
    return [Example(Document(), frozenset(labels), frozenset(unknown)) for labels in label_sets]


def test_every_measure_matches_a_case_worked_by_hand():
    evaluation = measure(filed("ab", "a", "c", "b"), [set("a"), set("abd"), set(), set("b")])

    assert evaluation.categories == {"a": Tally(2, 0, 0), "b": Tally(1, 1, 1), "c": Tally(0, 0, 1), "d": Tally(0, 1, 0)}
    assert evaluation.measures == pytest.approx({
        "micro_precision": 3 / 5, "micro_recall": 3 / 5, "micro_f1": 3 / 5, "micro_f2": 3 / 5,
        "macro_precision": 1 / 2, "macro_recall": 1 / 2, "macro_f1": 1 / 2, "macro_f2": 1 / 2,
        "hamming_loss": 4 / 16,
        "example_precision": (1 + 1 / 3 + 0 + 1) / 4,
        "example_recall": (1 / 2 + 1 + 0 + 1) / 4,
        "example_f1": (2 / 3 + 1 / 2 + 0 + 1) / 4,
        "example_accuracy": (1 / 2 + 1 / 3 + 0 + 1) / 4,
        "exact": 1 / 4, "at_least_one_right": 3 / 4, "nothing_suggested": 1 / 4,
    })  # fmt: skip


def test_f2_favours_recall_and_one_category_is_not_scored_as_two():
    measures = measure(filed("a", "", "", ""), [{"a"}, {"a"}, set(), set()]).measures

    assert (measures["micro_precision"], measures["micro_recall"]) == (0.5, 1)
    assert measures["micro_f2"] == measures["macro_f2"] == pytest.approx(5 / 6)


def test_a_suggestion_that_nobody_judged_is_not_wrong():
    measures = measure(filed("a", unknown="b"), [set("ab")]).measures

    assert (measures["micro_precision"], measures["exact"], measures["hamming_loss"]) == (1, 1, 0)


def test_articles_without_any_label_can_be_measured():
    assert measure(filed("", ""), [set(), set()]).measures["exact"] == 1


def test_an_archive_is_described_by_cardinality_density_and_distinct_sets():
    assert describe(filed("ab", "ab", "a", "c")) == Archive(4, 3, 1.5, 0.5, 3)

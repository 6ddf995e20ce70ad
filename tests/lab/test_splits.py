from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from classifier import Settings, TooFewExamples
from classifier.dataset import prepare
from classifier.evaluation import cross_validate
from classifier.evaluation.splits import newest_held_out, stratified_folds
from tests.lab.archives import TREE, archive, clue_in_title, no_clue


def read(examples):
    return prepare(examples, TREE, Settings())


def test_each_article_is_tested_once_and_a_rare_category_is_in_every_fold():
    examples = [e for number, e in enumerate(archive(no_clue)) if e.categories != {"wind"} or number < 15]
    dataset = read(examples)
    splitting = stratified_folds(dataset, 5)

    assert sorted(splitting.tested) == list(range(len(examples)))
    assert [dataset.labels[split.test, 3].sum() for split in splitting.splits] == [1] * 5
    assert all(len(np.union1d(s.train, s.test)) == len(s.train) + len(s.test) == len(dataset) for s in splitting.splits)


def test_copies_of_a_story_are_never_on_both_sides():
    dataset = read([replace(example, group=str(number % 45)) for number, example in enumerate(archive(no_clue))])

    for split in [*stratified_folds(dataset, 4).splits, *newest_held_out(dataset).splits]:
        assert set(dataset.groups[split.train]).isdisjoint(dataset.groups[split.test])


def test_a_split_by_date_tests_on_the_newest_fifth_whatever_the_order_of_the_file():
    (split,) = newest_held_out(read(archive(no_clue, 100)[::-1])).splits

    assert sorted(split.test) == list(range(20))


@pytest.mark.parametrize(
    ("dated", "rest", "reason"),
    [(0, None, "have none"), (0, datetime.now(UTC), "all the same one"), (30, None, "only 30 of 120 articles")],
)
def test_a_split_by_date_is_refused_without_dates_that_differ(dated, rest, reason):
    examples = archive(no_clue)
    examples[dated:] = [replace(e, document=replace(e.document, published=rest)) for e in examples[dated:]]

    with pytest.raises(TooFewExamples, match=reason):
        newest_held_out(read(examples))


def test_cross_validation_finds_a_real_signal():
    assessment = cross_validate(archive(clue_in_title), TREE, by_date=True)

    assert (assessment.evaluation.articles, assessment.archive.articles) == (24, 120)
    assert assessment.evaluation.measures["micro_f1"] > 0.95
    assert assessment.sizes.nodes_per_tree >= 3


def test_cross_validation_finds_none_in_noise():
    assert cross_validate(archive(no_clue), TREE, folds=3).evaluation.measures["micro_precision"] < 0.45


@pytest.mark.parametrize(("folds", "parts"), [(2, 10), (3, 12), (10, 10)])
def test_few_folds_are_scored_in_enough_parts_to_judge_the_noise(folds, parts):
    splitting = stratified_folds(read(archive(no_clue)), folds)

    assert len(splitting.parts) == parts
    assert splitting.overlap == pytest.approx(len(splitting.parts[0]) / len(splitting.splits[0].train))

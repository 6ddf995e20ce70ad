"""Ways to keep articles out of training. Duplicates always stay on one side."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from iterstrat.ml_stratifiers import IterativeStratification
from numpy.typing import NDArray

from classifier.dataset import Dataset
from classifier.errors import InvalidSettings, TooFewExamples

NEWEST_SHARE = 0.2
PARTS = 10
FEWEST_ARTICLES = 20


@dataclass(frozen=True)
class Split:
    train: NDArray
    test: NDArray


@dataclass(frozen=True)
class Splitting:
    splits: Sequence[Split]
    parts: Sequence[NDArray]
    """The tested rows, in the portions whose scores a significance test pairs up."""
    overlap: float
    """A part's size over a training set's, or 0 when one model is tested on every part."""
    description: str

    @property
    def tested(self) -> NDArray:
        return np.concatenate(self.parts)


def stratified_folds(dataset: Dataset, folds: int, seed: int = 0) -> Splitting:
    """Iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011)."""
    if folds < 2:
        raise InvalidSettings("Cross-validation needs at least 2 folds.")
    stories, story_of = np.unique(dataset.groups, return_inverse=True)
    if len(stories) < (needed := max(FEWEST_ARTICLES, 2 * folds)):
        raise TooFewExamples(f"{folds} folds need {needed} different labelled articles, and there are {len(stories)}.")
    labels = np.zeros((len(stories), dataset.labels.shape[1]), bool)
    rows, columns = np.nonzero(dataset.labels)
    labels[story_of[rows], columns] = True
    fold_of = IterativeStratification(labels, np.full(folds, 1 / folds), np.random.RandomState(seed))[story_of]
    splits = [Split(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in np.unique(fold_of)]
    description = f"{len(splits)}-fold cross-validation with iterative stratification"
    # Two or three scores say too little about the noise, so few folds are each scored in several parts.
    pieces = min(ceil(PARTS / len(splits)), *(len(split.test) for split in splits))
    parts = [split.test[piece::pieces] for split in splits for piece in range(pieces)]
    return Splitting(splits, parts, 1 / (len(splits) - 1) / pieces, description)


def newest_held_out(dataset: Dataset) -> Splitting:
    """Learn from the past and be tested on what came next. A copy goes with the earliest of its story."""
    first_seen = np.full(dataset.groups.max(initial=0) + 1, dataset.times.max(initial=0))
    np.minimum.at(first_seen, dataset.groups, dataset.times)
    times = first_seen[dataset.groups]
    if len(stories := np.unique(times)) < FEWEST_ARTICLES:
        raise TooFewExamples(
            f"A split by date needs {FEWEST_ARTICLES} different labelled articles, and there are {len(stories)}."
        )
    if not dataset.dated.any():
        raise TooFewExamples("A split by date needs dates, and these articles have none, or all the same one.")
    if 2 * dataset.dated.sum() <= len(dataset):
        raise TooFewExamples(
            f"A split by date needs dates, and only {dataset.dated.sum():,} of {len(dataset):,} articles have one."
        )
    newest = times >= stories[-round(len(stories) * NEWEST_SHARE)]
    test = np.flatnonzero(newest)
    test = test[np.argsort(times[test], kind="stable")]
    description = f"a split by date, which tests on the newest {len(test):,} articles"
    return one_split(Split(np.flatnonzero(~newest), test), description)


def one_split(split: Split, description: str) -> Splitting:
    """Its noise is judged from consecutive stretches of the tested articles."""
    return Splitting([split], np.array_split(split.test, min(PARTS, len(split.test))), 0.0, description)


def split(dataset: Dataset, folds: int, by_date: bool, seed: int = 0) -> Splitting:
    return newest_held_out(dataset) if by_date else stratified_folds(dataset, folds, seed)

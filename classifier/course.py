"""What every stage of training works from, and the parts that it can fit on any subset of the examples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.chain import chain_inputs, correlations
from classifier.confidence import Shortlist, shortlist
from classifier.counts import Counts
from classifier.dataset import Dataset, parent_columns
from classifier.folds import assign_folds
from classifier.forest import Forest
from classifier.hints import Hints, name_shares, trends
from classifier.inputs import Report
from classifier.settings import Settings
from classifier.sources import SourceNumbers, SourceRates
from classifier.trees import Guidance, grow_forest
from classifier.wording import Wording

BATCH = 2000
MIN_CORRELATION = 0.1
SPARE_SHARE = 0.25
LEAST_TRUST = 0.1
NAME_WEIGHT = 3


@dataclass(frozen=True)
class Fold:
    fitted: NDArray
    held_out: NDArray


@dataclass(frozen=True)
class Lessons:
    """Examples x links: what the wording made of each example, out of fold."""

    confidences: NDArray
    verdicts: NDArray
    """What a link will see of earlier ones. Trained on the true labels, it would trust them too much."""


def batches(rows: NDArray) -> Iterator[NDArray]:
    return (rows[first : first + BATCH] for first in range(0, len(rows), BATCH))


class Course:
    """A dataset with a link for each category, under one choice of settings."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.settings = dataset, settings
        self.targets, self.known = dataset.targets()
        self.parents = parent_columns(dataset.categories)
        self.ages = (1 - np.argsort(np.argsort(dataset.times)) / len(dataset)) * dataset.dated.any()
        weights = dataset.weights * 0.5 ** (settings.recency * self.ages)
        self.weights = (weights / weights.mean()).astype(np.float32)
        self.source_numbers = SourceNumbers.of_largest(dataset.sources.tolist() if settings.source != "none" else [])
        self.sources = self.source_numbers(dataset.sources.tolist())
        self.trends, self._periods = trends(dataset, self.targets, self.known)
        self._names = (dataset if settings.category_names else replace(dataset, name_terms={})).names()
        self._name_shares = name_shares(dataset, self._names)
        self.everything = np.arange(len(dataset))
        assigned = assign_folds(dataset, settings.folds)
        self.folds = [Fold(np.flatnonzero(assigned != f), np.flatnonzero(assigned == f)) for f in np.unique(assigned)]
        # A parent gives way to its suggested children, so its verdict is no fit input for another link. Nor is a
        # mere rival's: "it is not sport" explains nothing, and trees that lean on it pass each other's errors on.
        childless = ~np.isin(np.arange(len(self.parents)), self.parents)
        allowed = childless & (correlations(self.targets) > MIN_CORRELATION)
        self._consulted = chain_inputs(self.targets, settings.chain_inputs, allowed)
        self._spare = np.random.default_rng(0).random(dataset.groups.max() + 1)[dataset.groups] < SPARE_SHARE

    def source_rates(self, rows: NDArray) -> SourceRates:
        names, smoothing = self.source_numbers.names, self.settings.source_smoothing
        return SourceRates.fit(names, self.sources[rows], self.targets[rows], self.known[rows], smoothing)

    def wording(self, rows: NDArray) -> tuple[Wording, Hints]:
        counts, targets = self.dataset.counts.take(rows), self.targets[rows]
        # Each name joins in as a headline that is filed under its own category and says nothing about the others.
        own = np.diag(np.diff(self._names.starts) > 0)
        weights = np.vstack([self._link_weights(rows), np.float32(NAME_WEIGHT) * own])
        wording = Wording.fit(Counts.join([counts, self._names]), np.vstack([targets, own]), weights, self.settings)
        return wording, Hints.fit(counts, self.dataset.labels[rows], targets, self._name_shares)

    def shortlist(self, rows: NDArray, wording: Wording, hints: Hints, source_rates: SourceRates) -> Shortlist:
        counts, lifts = self.dataset.counts.take(rows), source_rates.lifts[self.sources[rows]]
        weighing = wording.read(counts, self.settings)
        return shortlist(counts, weighing, hints, lifts, self.trends[self._periods[rows]], self.parents)

    def forest(self, rows: NDArray, lessons: Lessons, term_weights: sparse.csc_array, progress: Report) -> Forest:
        sources, targets = self.sources[rows], self.targets[rows]
        levels = np.zeros(targets.shape, np.uint8)
        for fold in self.folds if self.settings.source == "smoothed" else ():
            held_out = np.isin(rows, fold.held_out)
            levels[held_out] = self.source_rates(rows[~held_out]).levels[sources[held_out]]
        # An example that the wording disputes may be misfiled, and should not bend a tree as much as the others.
        agreement = np.maximum(np.where(targets, lessons.confidences[rows], 1 - lessons.confidences[rows]), LEAST_TRUST)
        return grow_forest(
            self.dataset.counts.take(rows),
            sources,
            levels,
            lessons.verdicts[rows],
            self._consulted,
            targets,
            self._link_weights(rows) * agreement,
            self.settings,
            progress,
            Guidance(term_weights, self._spare[rows], self.source_rates(rows).levels[sources]),
        )

    def _link_weights(self, rows: NDArray) -> NDArray:
        return self.known[rows] * self.weights[rows, None]

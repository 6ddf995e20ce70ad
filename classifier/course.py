"""What every stage of training works from, and the parts that it can fit on any subset of the examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.chain import chain_inputs
from classifier.confidence import Shortlist, shortlist
from classifier.dataset import Dataset, parent_columns
from classifier.folds import assign_folds
from classifier.forest import Forest
from classifier.hints import Hints, name_terms, trends
from classifier.settings import Settings
from classifier.sources import SourceNumbers, SourceRates
from classifier.trees import grow_forest
from classifier.wording import Wording

BATCH = 2000


@dataclass(frozen=True)
class Fold:
    fitted: NDArray
    held_out: NDArray


def batches(rows: NDArray) -> Iterator[NDArray]:
    return (rows[first : first + BATCH] for first in range(0, len(rows), BATCH))


class Course:
    """A dataset with a link for each category, under one choice of settings."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.settings = dataset, settings
        self.targets, self.known = dataset.targets()
        self.parents = parent_columns(dataset.categories)
        ages = 1 - np.argsort(np.argsort(dataset.times)) / len(dataset)
        weights = dataset.weights * 0.5 ** (settings.recency * ages * dataset.dated.any())
        self.weights = (weights / weights.mean()).astype(np.float32)
        self.source_numbers = SourceNumbers.of_largest(dataset.sources.tolist() if settings.source != "none" else [])
        self.sources = self.source_numbers(dataset.sources.tolist())
        self.trends, self._periods = trends(dataset, self.targets, self.known)
        self._names = name_terms(dataset, settings)
        self.everything = np.arange(len(dataset))
        assigned = assign_folds(dataset, settings.folds)
        self.folds = [Fold(np.flatnonzero(assigned != f), np.flatnonzero(assigned == f)) for f in np.unique(assigned)]
        # A parent gives way to its suggested children, so its verdict is no fit input for another link.
        childless = ~np.isin(np.arange(len(self.parents)), self.parents)
        self._consulted: Sequence[NDArray] = chain_inputs(self.targets, settings.chain_inputs, childless)

    def source_rates(self, rows: NDArray) -> SourceRates:
        names, smoothing = self.source_numbers.names, self.settings.source_smoothing
        return SourceRates.fit(names, self.sources[rows], self.targets[rows], self.known[rows], smoothing)

    def wording(self, rows: NDArray) -> tuple[Wording, Hints]:
        counts, targets = self.dataset.counts.take(rows), self.targets[rows]
        wording = Wording.fit(counts, targets, self._link_weights(rows), self.settings)
        return wording, Hints.fit(counts, self.dataset.labels[rows], targets, self._names)

    def shortlist(self, rows: NDArray, wording: Wording, hints: Hints, source_rates: SourceRates) -> Shortlist:
        counts, lifts = self.dataset.counts.take(rows), source_rates.lifts[self.sources[rows]]
        weighing = wording.read(counts, self.settings)
        return shortlist(counts, weighing, hints, lifts, self.trends[self._periods[rows]], self.parents)

    def forest(self, rows: NDArray, verdicts: NDArray, progress: Callable[[float], None]) -> Forest:
        """`verdicts` has every example's out-of-fold verdicts, which are what a link will see of earlier ones."""
        sources, targets = self.sources[rows], self.targets[rows]
        return grow_forest(
            self.dataset.counts.take(rows),
            sources,
            self.source_rates(rows).levels[sources],
            verdicts[rows],
            self._consulted,
            targets,
            self._link_weights(rows),
            self.settings,
            progress,
        )

    def _link_weights(self, rows: NDArray) -> NDArray:
        return self.known[rows] * self.weights[rows, None]

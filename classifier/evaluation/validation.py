"""Testing the whole classifier: everything, down to its threshold, is fitted without the tested articles."""

from collections import Counter
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from classifier.dataset import Dataset, key_table, prepare
from classifier.evaluation import splits
from classifier.evaluation.measures import Archive, Evaluation, describe, describe_table, measure, measure_rows
from classifier.evaluation.sizes import TreeSizes
from classifier.inputs import Category, Example, Progress
from classifier.model import Model
from classifier.settings import DEFAULTS, Settings
from classifier.training import fit, stage


@dataclass(frozen=True, slots=True)
class Assessment:
    evaluation: Evaluation
    archive: Archive
    sizes: TreeSizes
    method: str


@dataclass(frozen=True)
class Outcome:
    """What one split gave."""

    suggested: NDArray
    """Tested articles x categories."""
    sizes: TreeSizes
    counted: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Whatever else a study reports, by what was counted and where."""


def assess(model: Model, examples: Sequence[Example], suggested: Sequence[Set[str]]) -> Assessment:
    """Score what a model suggested for these examples."""
    sizes = TreeSizes.of(model.links.forest)
    return Assessment(measure(examples, suggested), describe(examples), sizes, "comparing with people’s categories")


def cross_validate(
    examples: Sequence[Example],
    categories: Sequence[Category],
    settings: Settings = DEFAULTS,
    folds: int = 5,
    progress: Progress | None = None,
    *,
    by_date: bool = False,
) -> Assessment:
    """Train a model for each fold, or one on all but the newest fifth, and score the held-out suggestions together."""
    dataset = prepare(examples, categories, settings, stage(progress, 0, 0.05, "Reading the articles"))
    splitting = splits.split(dataset, folds, by_date)
    suggested, sizes = np.zeros_like(dataset.labels), TreeSizes()
    marks = np.linspace(0.05, 1, len(splitting.splits) + 1).tolist()
    for number, split in enumerate(splitting.splits):
        report = stage(progress, marks[number], marks[number + 1], f"Model {number + 1} of {len(splitting.splits)}")
        outcome = held_out(dataset, settings, report, split)
        suggested[split.test] = outcome.suggested
        sizes += outcome.sizes
    evaluation = measure_rows(dataset, splitting.tested, suggested[splitting.tested])
    return Assessment(evaluation, describe_table(dataset.labels), sizes, splitting.description)


def held_out(dataset: Dataset, settings: Settings, progress: Callable[[float], None], split: splits.Split) -> Outcome:
    model = fit(dataset.take(split.train), settings, lambda share, message: progress(share))
    suggested = key_table(model.suggested_keys(dataset.take(split.test)), dataset.categories)
    return Outcome(suggested, TreeSizes.of(model.links.forest))

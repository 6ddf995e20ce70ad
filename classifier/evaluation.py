"""Measures accuracy on examples that a model has not seen."""

from collections.abc import Sequence

import numpy as np

from classifier.dataset import key_sets, prepare
from classifier.errors import InvalidSettings, TooFewExamples
from classifier.estimates import Scores, score
from classifier.folds import assign_folds
from classifier.inputs import Category, Example, Progress
from classifier.settings import DEFAULTS, Settings

__all__ = ["cross_validate", "score"]


def cross_validate(
    examples: Sequence[Example],
    categories: Sequence[Category],
    settings: Settings = DEFAULTS,
    folds: int = 5,
    progress: Progress | None = None,
) -> Scores:
    """Train a whole model for each fold, threshold included, and score all the held-out suggestions together."""
    from classifier.training import fit, stage

    if folds < 2:
        raise InvalidSettings("Cross-validation needs at least 2 folds.")
    dataset = prepare(examples, categories, settings, stage(progress, 0, 0.05, "Reading the articles"))
    if len(np.unique(dataset.groups)) < folds:
        raise TooFewExamples(f"Cross-validation in {folds} folds needs at least {folds} different articles.")
    assigned = assign_folds(dataset, folds)
    truth, suggested = [], []
    for fold in range(folds):
        report = stage(
            progress, 0.05 + 0.95 * fold / folds, 0.05 + 0.95 * (fold + 1) / folds, f"Fold {fold + 1} of {folds}"
        )
        model = fit(dataset.take(np.flatnonzero(assigned != fold)), settings, lambda share, _, to=report: to(share))
        held_out = dataset.take(np.flatnonzero(assigned == fold))
        truth += held_out.label_sets()
        unknown = key_sets(~held_out.known, held_out.categories)
        suggested += [keys - unsure for keys, unsure in zip(model.suggested_keys(held_out), unknown, strict=True)]
    return score(truth, suggested)

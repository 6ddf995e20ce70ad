"""Splits examples into folds."""

import numpy as np
from numpy.typing import NDArray

from classifier.dataset import Dataset

ENOUGH_FOR_PERIODS = 600
MOST_IN_ONE_PERIOD = 0.8


def assign_folds(dataset: Dataset, folds: int) -> NDArray:
    """Each example's fold. A group is never split.

    Folds are periods of time, so held-out figures are closer to those on tomorrow's news than a random split's.
    Where that would leave a category next to nothing to learn from, as in a small or undated archive or for a new
    category, its examples are spread over the folds instead.
    """
    _, leaders, members = np.unique(dataset.groups, return_index=True, return_inverse=True)
    labels, times = dataset.labels[leaders], dataset.times[leaders]
    assigned = np.argsort(np.argsort(times)) * folds // len(leaders)
    sizes = labels.sum(axis=0)
    lopsided = (
        np.max([labels[assigned == fold].sum(axis=0) for fold in range(folds)], axis=0) > MOST_IN_ONE_PERIOD * sizes
    )
    by_size = np.argsort(sizes, kind="stable")
    strata = labels[:, by_size]
    if dataset.dated[leaders].sum() >= max(ENOUGH_FOR_PERIODS, 0.9 * len(leaders)):
        strata = strata[:, lopsided[by_size]]
        spread = np.flatnonzero(strata.any(axis=1))
    else:
        spread = np.arange(len(leaders))
    rarest = np.column_stack([strata, np.ones(len(leaders), bool)]).argmax(axis=1)
    order, dealt = spread[np.lexsort((times[spread], rarest[spread]))], 0
    for stratum in np.split(order, np.flatnonzero(np.diff(rarest[order])) + 1):
        # Dealing on from where the last category stopped evens out the folds' sizes.
        assigned[stratum] = np.sort((dealt + np.arange(len(stratum))) % folds)
        dealt += len(stratum)
    return assigned[members]

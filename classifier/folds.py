"""Splits examples into folds."""

import numpy as np
from numpy.typing import NDArray

from classifier.dataset import Dataset


def assign_folds(dataset: Dataset, folds: int) -> NDArray:
    """Each example's fold. Every category is spread over the folds, and a group is never split.

    A category's examples are cut into runs by date. Stories of one event then mostly share a fold, so held-out
    figures are closer to those on tomorrow's news than a random split's would be.
    """
    _, leaders, members = np.unique(dataset.groups, return_index=True, return_inverse=True)
    labels = dataset.labels[leaders]
    by_size = np.argsort(dataset.labels.sum(axis=0), kind="stable")
    rarest = np.column_stack([labels[:, by_size], np.ones(len(labels), bool)]).argmax(axis=1)
    order = np.lexsort((dataset.times[leaders], rarest))
    assigned, dealt = np.empty(len(leaders), int), 0
    for stratum in np.split(order, np.flatnonzero(np.diff(rarest[order])) + 1):
        # Dealing on from where the last category stopped evens out the folds' sizes.
        assigned[stratum] = np.sort((dealt + np.arange(len(stratum))) % folds)
        dealt += len(stratum)
    return assigned[members]

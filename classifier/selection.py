"""Chooses the words that each category's tree may ask about."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.counts import Counts

POOL = 4
"""With the wording's weights to go by, how many times too many columns chi-squared puts forward."""


def word_columns(counts: Counts) -> sparse.csr_array:
    """Documents x (3 x terms): the counts in the title, then those in the lead, then those in the text."""
    places = [counts.matrix(mentions).copy() for mentions in counts.mentions]
    for place in places:
        place.eliminate_zeros()
    return sparse.hstack(places, format="csr")


def best_columns(columns: sparse.csr_array, targets: NDArray, limit: int) -> list[NDArray]:
    """For each category, the columns whose presence goes with it most strongly by chi-squared, best first."""
    presence = sparse.csr_array((np.ones(columns.nnz, np.float32), columns.indices, columns.indptr), columns.shape)
    together = sparse.csr_array(targets.T, dtype=np.float32) @ presence
    frequencies, total = np.bincount(columns.indices, minlength=columns.shape[1]), len(targets)
    # A title or a lead that is in no way choosier than the next wider place would only match fewer new articles.
    width = columns.shape[1] // 3
    distinct = np.append(frequencies[: 2 * width] < frequencies[width:], np.ones(width, bool))
    best = []
    for link, positives in enumerate(targets.sum(axis=0)):
        cells = slice(*together.indptr[link : link + 2])
        useful = (together.data[cells] >= min(2, positives)) & distinct[together.indices[cells]]
        candidates, both = together.indices[cells][useful], together.data[cells][useful]
        excess = both - frequencies[candidates] * (positives / max(1, total))
        chi = excess / np.sqrt(frequencies[candidates] * (total + 1.0 - frequencies[candidates]))
        keen = chi >= np.partition(chi, -limit)[-limit] if len(chi) > limit else slice(None)
        candidates, chi = candidates[keen], chi[keen]
        order = np.lexsort((-candidates, -chi))[:limit]
        best.append(candidates[order[chi[order] > 0]])
    return best


def weightiest_columns(
    columns: sparse.csr_array, targets: NDArray, limit: int, weights: sparse.csc_array
) -> list[NDArray]:
    """Like `best_columns`, but favouring terms that the wording weighs heavily, which are seldom mere bystanders."""
    # Of columns that the same examples hold, a tree would pick any. The weightiest reads best and carries furthest.
    holders = np.repeat(np.random.default_rng(0).random(columns.shape[0]), np.diff(columns.indptr))
    fingerprints, best = np.bincount(columns.indices, holders, columns.shape[1]), []
    for link, pool in enumerate(best_columns(columns, targets, POOL * limit)):
        own, dense = slice(*weights.indptr[link : link + 2]), np.zeros(weights.shape[0], np.float32)
        dense[weights.indices[own]] = weights.data[own]
        merit = dense[pool % max(1, len(dense))] / np.sqrt(np.arange(len(pool)) + 20)
        ranked = pool[np.argsort(-merit, kind="stable")]
        best.append(ranked[np.sort(np.unique(fingerprints[ranked], return_index=True)[1])[:limit]])
    return best

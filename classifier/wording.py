"""The wording score: one linear SVM for each category over all words and phrases.

Each category sees the terms through its own emphasis, a naive-Bayes ratio as in Wang and Manning, "Baselines and
Bigrams" (ACL 2012), with each article renormalised afterwards.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.counts import Counts, gather
from classifier.settings import Settings
from classifier.svm import fit_svms
from classifier.threads import side_by_side

SATURATION = 8
RARITY_POWER = 0.7
BALANCE = 0.35
WEIGHTS_KEPT = 5000
EMPHASES_KEPT = 8000
CENTROID_KEPT = 3000
_BLOCK = 48


def weigh(counts: Counts, rarity: NDArray, settings: Settings) -> sparse.csr_array:
    """Unit vectors of saturating term frequency times rarity."""
    title, lead, text = counts.mentions
    frequency = np.float32(settings.title_weight) * title + np.float32(settings.lead_weight) * (lead - title)
    frequency += text - lead
    values = frequency / (frequency + SATURATION) * rarity[counts.terms]
    lengths = np.sqrt(counts.matrix(values**2).sum(axis=1) + 1e-12)
    return counts.matrix(values / np.repeat(lengths, np.diff(counts.starts)))


@dataclass(frozen=True)
class Wording:
    rarity: NDArray
    weights: sparse.csr_array
    """Terms x categories, pruned."""
    emphasis: sparse.csr_array
    """Terms x categories: how much more than 1 a term's square adds to an article's length."""
    centroids: sparse.csr_array
    """Terms x categories: each category's average article, as a unit vector."""
    biases: NDArray

    @classmethod
    def fit(cls, counts: Counts, targets: NDArray, weights: NDArray, settings: Settings) -> Self:
        """`weights` has one value for each example and category, and is 0 where the label is unknown."""
        frequencies = counts.frequencies()
        rarity = (np.log((1 + len(counts)) / (1 + frequencies)) + 1) ** RARITY_POWER
        rarity = np.where(frequencies >= settings.min_documents, rarity, 0).astype(np.float32)
        vectors = weigh(counts, rarity, settings)
        squares = _squared(vectors)
        presence = counts.matrix(np.ones(len(counts.terms), np.float32))

        def fit_block(block: NDArray) -> tuple[sparse.csc_array, sparse.csc_array, NDArray]:
            chosen, costs = np.ascontiguousarray(targets[:, block]), np.ascontiguousarray(weights[:, block])
            emphasis = _emphasis(presence, frequencies, chosen)
            term_scales = np.sqrt(1 + emphasis.toarray(order="C"))
            row_scales = 1 / np.sqrt(1 + squares @ (term_scales**2 - 1))
            imbalance = ((costs > 0).sum(axis=0) / (chosen.sum(axis=0) + 1)).astype(np.float32)
            costs = np.float32(settings.cost) * costs * np.where(chosen, imbalance**BALANCE, np.float32(1))
            fitted, biases = fit_svms(vectors, chosen, costs, term_scales, row_scales)
            fitted *= term_scales
            importance = np.abs(fitted.T, order="C") * np.sqrt(frequencies, dtype=np.float32) * rarity
            return sparse.csc_array(fitted * _greatest(importance, WEIGHTS_KEPT).T), emphasis, biases

        # Blocks depend on the data alone, so that any number of cores gives the same model.
        links = targets.shape[1]
        blocks = np.array_split(np.arange(links), min(links, 2 * -(-links // (2 * _BLOCK))))
        fitted, emphases, biases = zip(*side_by_side(fit_block, blocks), strict=True)
        centroids = _centroids(vectors, targets)
        return cls(
            rarity, sparse.hstack(fitted).tocsr(), sparse.hstack(emphases).tocsr(), centroids, np.concatenate(biases)
        )

    def read(self, counts: Counts, settings: Settings) -> "Weighing":
        return Weighing(self, weigh(counts, self.rarity, settings))


class Weighing:
    """A batch of documents, with the weights of just the terms that it holds."""

    def __init__(self, wording: Wording, vectors: sparse.csr_array) -> None:
        held = np.zeros(vectors.shape[1], bool)
        held[vectors.indices] = True
        self._terms = np.flatnonzero(held)
        numbers = np.empty(len(held), np.int32)
        numbers[self._terms] = np.arange(len(self._terms))
        self._wording, self._weights = wording, wording.weights[self._terms].toarray()
        self._vectors = sparse.csr_array(
            (vectors.data, numbers[vectors.indices], vectors.indptr), shape=(vectors.shape[0], len(self._terms))
        )

    @cached_property
    def scores(self) -> NDArray:
        """Documents x categories; above zero speaks for the category."""
        emphasis = self._wording.emphasis[self._terms].toarray()
        lengths = np.sqrt(1 + _squared(self._vectors) @ emphasis)
        return (self._vectors @ self._weights) / lengths + self._wording.biases

    def scores_of(self, marked: NDArray) -> NDArray:
        """Documents x categories: the weight of just the marked cells, such as those of the title."""
        cells, whole = np.flatnonzero(marked), self._vectors
        starts = np.searchsorted(cells, whole.indptr).astype(np.int32)
        part = sparse.csr_array((whole.data[cells], whole.indices[cells], starts), shape=whole.shape)
        # The constant keeps a single faint word from counting like a whole headline.
        return (part @ self._weights) / (np.sqrt(_squared(part).sum(axis=1))[:, None] + 0.1)

    @cached_property
    def likeness(self) -> NDArray:
        """Documents x categories: the cosine with the category's average article."""
        return self._vectors @ self._wording.centroids[self._terms].toarray()

    def strongest(self, rows: NDArray, links: NDArray, limit: int) -> NDArray:
        """For each pair of a document and a link, the cells that count most for it, best first, padded with -1."""
        cells, starts = gather(self._vectors.indptr, rows)
        pairs = np.repeat(np.arange(len(rows)), np.diff(starts))
        weights = self._weights.ravel().take(self._vectors.indices[cells] * self._weights.shape[1] + links[pairs])
        positive = np.flatnonzero(weights > 0)
        cells, pairs = cells[positive], pairs[positive]
        shares = weights[positive] * self._vectors.data[cells]
        # The bits of positive floats sort as the floats do, so one sort of whole numbers orders every pair.
        order = np.argsort(pairs << 32 | ~shares.view(np.uint32))
        places = np.arange(len(order)) - np.searchsorted(pairs, np.arange(len(rows)))[pairs]
        best, kept = np.full((len(rows), limit), -1), places < limit
        best[pairs[kept], places[kept]] = cells[order[kept]]
        return best


def _squared(vectors: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((vectors.data**2, vectors.indices, vectors.indptr), shape=vectors.shape)


def _emphasis(presence: sparse.csr_array, frequencies: NDArray, targets: NDArray) -> sparse.csc_array:
    inside = sparse.csr_array(targets.T, dtype=np.float32) @ presence
    positives = np.repeat(targets.sum(axis=0), np.diff(inside.indptr))
    rate_outside = (frequencies[inside.indices] - inside.data + 1) / (len(targets) - positives + 1)
    values = (np.log2(2 + inside.data / (positives + 1) / rate_outside) - 1).astype(np.float32)
    importance, inside.data = values * inside.data, values
    return _pruned(inside, importance, EMPHASES_KEPT).T


def _centroids(vectors: sparse.csr_array, targets: NDArray) -> sparse.csr_array:
    sums = sparse.csr_array(targets.T, dtype=np.float32) @ vectors
    sums = _pruned(sums, sums.data, CENTROID_KEPT)
    sums.data /= np.repeat(np.sqrt(_squared(sums).sum(axis=1)), np.diff(sums.indptr))
    return sums.T.tocsr()


def _pruned(rows: sparse.csr_array, importance: NDArray, limit: int) -> sparse.csr_array:
    for start, end in pairwise(rows.indptr):
        rows.data[start:end] *= _greatest(importance[None, start:end], limit)[0]
    rows.eliminate_zeros()
    return rows


def _greatest(importance: NDArray, limit: int) -> NDArray:
    """Marks about `limit` of the greatest values in each row."""
    if importance.shape[1] <= limit:
        return np.ones(importance.shape, bool)
    return importance >= np.partition(importance, -limit, axis=1)[:, [-limit]]

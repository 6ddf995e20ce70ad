"""One-word rules: a second, flat tree for the articles that a category's own tree misses."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.counts import Counts
from classifier.forest import Kind, strength, supporting

TESTS = ((Kind.TEXT, 1), (Kind.LEAD, 1), (Kind.TITLE, 1), (Kind.TEXT, 2), (Kind.TEXT, 4))
"""The place and the least count of each way to ask about a word."""
MIN_CONFIRMED = 2
_PLACES, _AT_LEAST = np.array(TESTS).T


@dataclass(frozen=True)
class WordRules:
    """The one-word rules whose record supports their category."""

    keys: NDArray
    """Ascending: link x terms + term, with a last key past them all."""
    matched: NDArray
    confirmed: NDArray
    """Keys x `TESTS`, and 0 where that test gives no support."""

    @classmethod
    def fit(cls, counts: Counts, targets: NDArray, known: NDArray, weights: sparse.csr_array) -> Self:
        """Count the record of every term that has a positive weight."""
        terms, links = (weights > 0).nonzero()
        keys = np.sort(links.astype(np.int64) * counts.width + terms)
        links, terms = np.divmod(keys, counts.width)
        chosen, unknown = (sparse.csr_array(table.T, dtype=np.int32) for table in (targets, ~known))
        usual = targets.sum(axis=0) / known.sum(axis=0)
        matched, confirmed = (np.zeros((len(keys) + 1, len(TESTS)), np.int32) for _ in range(2))
        for column, (place, at_least) in enumerate(TESTS if len(keys) else ()):
            passed = counts.matrix((counts.mentions[place] >= at_least).astype(np.int32)).copy()
            passed.eliminate_zeros()
            hits = _cells(chosen @ passed, links, terms)
            total = passed.sum(axis=0)[terms] - _cells(unknown @ passed, links, terms)
            good = (hits >= MIN_CONFIRMED) & supporting(total, hits, usual[links])
            matched[:-1, column], confirmed[:-1, column] = total * good, hits * good
        kept = np.append(confirmed[:-1].any(axis=1), True)
        return cls(np.append(keys, np.iinfo(np.int64).max)[kept], matched[kept], confirmed[kept])

    @cached_property
    def _strengths(self) -> NDArray:
        return np.where(self.confirmed > 0, strength(self.matched, self.confirmed), 0).astype(np.float32)

    def best(self, counts: Counts, links: NDArray, cells: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        """For each link, the strongest rule that one of its row of `cells` (-1 for none) passes.

        Returns the cell, or -1 if there is no such rule, and the rule's row and column in `matched`.
        """
        keys = links[:, None].astype(np.int64) * counts.width + counts.terms[cells]
        slots = np.searchsorted(self.keys, keys)
        passed = counts.mentions.T[cells][:, :, _PLACES] >= _AT_LEAST
        strengths = self._strengths[slots] * (passed & ((self.keys[slots] == keys) & (cells >= 0))[:, :, None])
        word, test = np.divmod(strengths.reshape(len(links), -1).argmax(axis=1), len(TESTS))
        pairs = np.arange(len(links))
        return np.where(strengths[pairs, word, test] > 0, cells[pairs, word], -1), slots[pairs, word], test


def _cells(table: sparse.csr_array, rows: NDArray, columns: NDArray) -> NDArray:
    """The cells at ascending `rows` and any `columns`."""
    values, bounds = np.zeros(len(rows), table.dtype), np.searchsorted(rows, np.arange(table.shape[0] + 1))
    for row in np.flatnonzero(np.diff(table.indptr)):
        dense, own = np.zeros(table.shape[1], table.dtype), slice(*table.indptr[row : row + 2])
        dense[table.indices[own]] = table.data[own]
        values[bounds[row] : bounds[row + 1]] = dense[columns[bounds[row] : bounds[row + 1]]]
    return values

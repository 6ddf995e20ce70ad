"""Every category's rule tree, as flat arrays that a whole batch walks at once."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from classifier.counts import Counts
from classifier.sources import SourceRates

LEAF = -1


class Kind(IntEnum):
    """What a tree can ask about. The first three are the places of `Counts.mentions`."""

    TITLE = 0
    LEAD = 1
    TEXT = 2
    SOURCE = 3
    SOURCE_RATE = 4
    VERDICT = 5


def supporting(matched: NDArray, confirmed: NDArray, usual: NDArray) -> NDArray:
    """Whether a record speaks for its category: over a half, or at least a tenth and three times the usual rate."""
    return (2 * confirmed > matched) | (
        (confirmed > 0) & (10 * confirmed >= matched) & (confirmed >= 3 * usual * matched)
    )


def strength(matched: NDArray, confirmed: NDArray) -> NDArray:
    """A cautious reading of a record (Wilson's lower bound), so that 40 of 45 outranks 3 of 3."""
    total, z = np.maximum(matched, 1), 4
    spread = z * np.sqrt(confirmed * (1 - confirmed / total) + z * z / 4)
    return (confirmed + z * z / 2 - spread) / (total + z * z)


@dataclass(frozen=True)
class Forest:
    kinds: NDArray
    subjects: NDArray
    """For each input, its `Kind` and its term, source or link."""
    roots: NDArray
    """Each link's first node. A node always comes after its parent."""
    asks: NDArray
    """For each node, the input that it tests, or LEAF."""
    at_least: NDArray
    branches: NDArray
    """Nodes x 2: where to go when the test fails, and when it passes."""
    matched: NDArray
    confirmed: NDArray
    rates: NDArray
    """Each node's share of positives, shrunk toward its parent's."""

    def inputs(self, counts: Counts, sources: NDArray, source_rates: SourceRates) -> NDArray:
        """Documents x inputs, with every verdict still 0."""
        table = np.zeros((len(counts), len(self.kinds) + 1), np.uint8)
        columns, tested = self._word_columns
        cells = np.flatnonzero(tested[np.minimum(counts.terms, len(tested) - 1)])
        rows = counts.rows()[cells]
        table[rows, columns[:, counts.terms[cells]]] = counts.mentions[:, cells]
        named, rated = self._columns[Kind.SOURCE], self._columns[Kind.SOURCE_RATE]
        table[:, named] = sources[:, None] == self.subjects[named]
        table[:, rated] = source_rates.levels[sources][:, self.subjects[rated]]
        return table

    def set_verdicts(self, inputs: NDArray, verdicts: NDArray) -> NDArray:
        """Fill in the documents x links `verdicts`; return the rows in which a tested one changed."""
        columns = self._columns[Kind.VERDICT]
        tested = verdicts[:, self.subjects[columns]]
        changed = np.flatnonzero((inputs[:, columns] != tested).any(axis=1))
        inputs[:, columns] = tested
        return changed

    def walk(self, inputs: NDArray, links: NDArray) -> NDArray:
        """The leaf that each document reaches in the tree of each of its `links`."""
        rows = np.repeat(np.arange(len(links)), links.shape[1])
        return self.walk_pairs(inputs, rows, links.ravel()).reshape(links.shape)

    def walk_pairs(self, inputs: NDArray, rows: NDArray, links: NDArray) -> NDArray:
        leaves = self.roots[links]
        walking = np.flatnonzero(self.asks[leaves] != LEAF)
        nodes, offsets = leaves[walking], rows[walking] * inputs.shape[1]
        values, branches = inputs.ravel(), self.branches.ravel()
        while len(walking):
            # A leaf leads to itself, so the finished are only sorted out now and then.
            for _ in range(4):
                nodes = branches.take(
                    2 * nodes + (values.take(offsets + self.asks.take(nodes)) >= self.at_least.take(nodes))
                )
            leaves[walking] = nodes
            unfinished = np.flatnonzero(self.asks.take(nodes) != LEAF)
            walking, nodes, offsets = walking[unfinished], nodes[unfinished], offsets[unfinished]
        return leaves

    @cached_property
    def parents(self) -> NDArray:
        parents = np.full(len(self.asks), -1)
        inner = np.flatnonzero(self.asks != LEAF)
        parents[self.branches[inner]] = inner[:, None]
        return parents

    @cached_property
    def _columns(self) -> list[NDArray]:
        return [np.flatnonzero(self.kinds == kind) for kind in Kind]

    @cached_property
    def _word_columns(self) -> tuple[NDArray, NDArray]:
        """Places x terms: the input that counts the term there, or the spare last column; and the tested terms."""
        words = np.flatnonzero(self.kinds <= Kind.TEXT)
        columns = np.full((3, self.subjects[words].max(initial=0) + 2), -1, np.int32)
        columns[self.kinds[words], self.subjects[words]] = words
        return columns, columns.max(axis=0) >= 0

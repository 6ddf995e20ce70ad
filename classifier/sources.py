"""What an article's source says about its categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

MOST_SOURCES = 1000
LEVELS_A_DOUBLING = 4


@dataclass(frozen=True)
class SourceRates:
    names: list[str]
    """The sources with most examples, largest first."""
    lifts: NDArray
    """Sources x categories: the log of the smoothed rate over the usual one. The last row is any other source."""

    @classmethod
    def fit(cls, names: Sequence[str], numbers: NDArray, targets: NDArray, known: NDArray, smoothing: float) -> Self:
        """Smooth as (a x prior + n x the source's rate) / (a + n), after van Meeuwen (2013), definition 5.3."""
        rows = np.flatnonzero(numbers >= 0)
        members = sparse.csr_array(
            (np.ones(len(rows), np.float32), (numbers[rows], np.arange(len(rows)))), (len(names) + 1, len(rows))
        )
        chosen, filed = members @ targets[rows], members @ known[rows]
        prior = (targets.sum(axis=0) + 1e-3) / (known.sum(axis=0) + 1e-3)
        smoothing = max(smoothing, 1e-3)
        lifts = np.log((smoothing * prior + chosen) / (smoothing + filed) / prior)
        return cls(list(names), lifts.astype(np.float32))

    @cached_property
    def levels(self) -> NDArray:
        """The lifts in whole steps for a tree to test, with 0 for a source that is not above the usual rate."""
        return np.clip(self.lifts * LEVELS_A_DOUBLING / np.log(2), 0, 255).astype(np.uint8)


class SourceNumbers:
    """Numbers the largest sources, whatever their letter case; any other is -1."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._numbers = {_folded(name): number for number, name in enumerate(names)}

    @classmethod
    def of_largest(cls, sources: Sequence[str]) -> Self:
        uses: dict[str, list[str]] = {}
        for source in sources:
            uses.setdefault(_folded(source), []).append(source)
        largest = sorted((named for key, named in uses.items() if key), key=len, reverse=True)
        return cls([named[0] for named in largest[:MOST_SOURCES]])

    def __call__(self, sources: Sequence[str]) -> NDArray:
        return np.array([self._numbers.get(_folded(source), -1) for source in sources], int)


def _folded(source: str) -> str:
    return " ".join(source.replace("’", "'").casefold().split())

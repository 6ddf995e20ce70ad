"""How often each document mentions each term, in its title, its lead and its whole text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True)
class Lexicon:
    terms: list[str]
    spellings: list[str]
    """The real word that rules show for each term."""

    def keep(self, numbers: NDArray) -> Self:
        kept = numbers.tolist()
        return type(self)([self.terms[n] for n in kept], [self.spellings[n] for n in kept])


@dataclass(frozen=True)
class Counts:
    """A sparse documents x terms table, with three counts in each filled cell."""

    starts: NDArray
    """Where each document's cells begin, as in a CSR matrix."""
    terms: NDArray
    mentions: NDArray
    """3 x cells: how often the term is in the title, the lead (with the title) and the whole text."""
    width: int

    def __len__(self) -> int:
        return len(self.starts) - 1

    def matrix(self, values: NDArray) -> sparse.csr_array:
        """A matrix with one value for each cell."""
        return sparse.csr_array((values, self.terms, self.starts), shape=(len(self), self.width))

    def rows(self) -> NDArray:
        """The document of each cell."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def first(self, documents: int) -> Self:
        end = self.starts[documents]
        return type(self)(self.starts[: documents + 1], self.terms[:end], self.mentions[:, :end], self.width)

    def take(self, rows: NDArray) -> Self:
        cells, starts = gather(self.starts, rows)
        return type(self)(starts, self.terms[cells], self.mentions.take(cells, axis=1), self.width)

    def keep(self, terms: NDArray) -> Self:
        """Only these terms, numbered afresh in this order."""
        numbers = np.full(self.width, -1, np.int32)
        numbers[terms] = np.arange(len(terms))
        return self._mapped(numbers, len(terms))

    def renumbered(self, own: Lexicon, other: Lexicon) -> Self:
        """The same counts under another lexicon's numbers."""
        numbers = {term: number for number, term in enumerate(other.terms)}
        return self._mapped(np.array([numbers.get(term, -1) for term in own.terms], np.int32), len(other.terms))

    def _mapped(self, numbers: NDArray, width: int) -> Self:
        terms = numbers[self.terms]
        kept = np.flatnonzero(terms >= 0)
        return type(self)(
            np.searchsorted(kept, self.starts).astype(np.int32), terms[kept], self.mentions.take(kept, axis=1), width
        )

    def frequencies(self) -> NDArray:
        """The number of documents that hold each term."""
        return np.bincount(self.terms, minlength=self.width)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        lengths = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(
            np.cumsum(lengths, dtype=np.int32),
            np.concatenate([part.terms for part in parts]),
            np.concatenate([part.mentions for part in parts], axis=1),
            parts[-1].width,
        )


def gather(starts: NDArray, rows: NDArray) -> tuple[NDArray, NDArray]:
    """Positions that pick whole rows out of a ragged array, and where each picked row begins."""
    lengths = starts[rows + 1] - starts[rows]
    new_starts = np.zeros(len(rows) + 1, np.int32)
    np.cumsum(lengths, out=new_starts[1:])
    positions = np.repeat(starts[rows] - new_starts[:-1], lengths) + np.arange(new_starts[-1], dtype=np.int32)
    return positions, new_starts

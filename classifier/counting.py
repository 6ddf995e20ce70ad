"""Reads documents once into counts of terms in the title, the lead and the whole text."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.inputs import Document
from classifier.languages import is_stop_word
from classifier.settings import PLACES, Settings
from classifier.words import analyzer, lead_end

MOST_MENTIONS = 255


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

    def cells(self, rows: NDArray) -> tuple[NDArray, NDArray]:
        """The cells of these documents, and where each document's share begins."""
        return gather(self.starts, rows)

    def take(self, rows: NDArray) -> Self:
        cells, starts = self.cells(rows)
        return type(self)(starts, self.terms[cells], self.mentions[:, cells], self.width)

    def keep(self, terms: NDArray) -> Self:
        """Only these terms, which must be in ascending order, numbered afresh."""
        numbers = np.full(self.width, -1, np.int32)
        numbers[terms] = np.arange(len(terms))
        renumbered = numbers[self.terms]
        kept = np.flatnonzero(renumbered >= 0)
        starts = np.searchsorted(kept, self.starts).astype(np.int32)
        return type(self)(starts, renumbered[kept], self.mentions[:, kept], len(terms))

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


class _Growing:
    """An array of whole numbers that is cheap to append to and to read."""

    def __init__(self, *first: int) -> None:
        self._values, self._size = np.array(first, np.int32), len(first)

    def extend(self, values: Sequence[int]) -> None:
        end = self._size + len(values)
        if end > len(self._values):
            self._values = np.resize(self._values, 2 * end)
        self._values[self._size : end] = values
        self._size = end

    @property
    def values(self) -> NDArray:
        return self._values[: self._size]


class Reader:
    """Counts terms, remembering every chunk that it has analysed. Not to be shared between threads.

    Given `terms` it counts only those; otherwise it numbers terms as it meets them.
    """

    def __init__(self, settings: Settings, terms: Sequence[str] | None = None) -> None:
        self._settings = settings
        self._analyzer = analyzer(settings.language, settings.stemmer)
        self._blocked = {" ".join(self._analyzer.terms(entry)) for entry in settings.blocklist}
        self._learning = terms is None
        self.terms = list(terms or ())
        self._numbers = {term: number for number, term in enumerate(self.terms)}
        self.forget()

    def forget(self) -> None:
        """Free what was remembered about chunks and spellings."""
        self._chunks: defaultdict[str, int] = defaultdict(count().__next__)
        self._chunk_starts, self._chunk_spellings = _Growing(0), _Growing()
        # Spelling 0 is anything that does not count.
        self.spellings = [""]
        self._spelling_numbers = {"": 0}
        self.spelling_terms = _Growing(-1)

    @property
    def remembered(self) -> int:
        return len(self._chunk_spellings.values)

    def read(self, documents: Sequence[Document]) -> tuple[Counts, NDArray]:
        """The counts, and for each cell the number in `spellings` of the term's first occurrence."""
        chunks, part_ends = self._chunk_numbers(documents)
        positions, chunk_starts = gather(self._chunk_starts.values, chunks)
        spellings = self._chunk_spellings.values[positions]
        parts = np.repeat(np.arange(3 * len(documents), dtype=np.int32), np.diff(chunk_starts[part_ends]))
        if self._settings.phrases:
            spellings, parts = self._with_phrases(spellings, parts)
        terms = self.spelling_terms.values[spellings]
        counted = np.flatnonzero(terms >= 0)
        spellings, parts, terms = spellings[counted], parts[counted], terms[counted]

        # One sort brings each cell's occurrences together, earliest first.
        width, shift = max(1, len(self.terms)), len(terms).bit_length()
        keys = ((parts // 3).astype(np.int64) * width + terms) << shift | np.arange(len(terms))
        keys.sort()
        order, cells = keys & ((1 << shift) - 1), keys >> shift
        bounds = np.append(np.flatnonzero(np.diff(cells, prepend=-1)), len(cells))
        first, places = order[bounds[:-1]], parts[order] % 3
        mentions = np.empty((3, len(first)), np.uint8)
        for place in range(3):
            running = np.concatenate([[0], np.cumsum(places <= place, dtype=np.int32)])
            mentions[place] = np.minimum(np.diff(running[bounds]), MOST_MENTIONS)
        starts = np.searchsorted(parts[first] // 3, np.arange(len(documents) + 1)).astype(np.int32)
        return Counts(starts, terms[first], mentions, width), spellings[first]

    def _chunk_numbers(self, documents: Sequence[Document]) -> tuple[NDArray, list[int]]:
        """Every chunk's number, and where each document's title, lead and remainder end."""
        reach = PLACES.index(self._settings.text)
        known, number = len(self._chunks), self._chunks.__getitem__
        numbers: list[int] = []
        ends = [0]
        for document in documents:
            cut = lead_end(document.body)
            for place, part in enumerate((document.title, document.body[:cut], document.body[cut:])):
                if place <= reach:
                    numbers += map(number, part.split())
                ends.append(len(numbers))
        newest_first = zip(range(len(self._chunks) - known), reversed(self._chunks), strict=False)
        self._learn([chunk for _, chunk in newest_first][::-1])
        return np.fromiter(numbers, np.int32, len(numbers)), ends

    def _learn(self, chunks: list[str]) -> None:
        spellings: list[int] = []
        ends, terms = [], []
        offset, numbers = self.remembered, self._spelling_numbers
        for chunk in chunks:
            for term, spelling, _, _ in self._analyzer.analyze(chunk):
                if term and spelling not in numbers:
                    numbers[spelling] = len(self.spellings)
                    self.spellings.append(spelling)
                    terms.append(-1 if is_stop_word(spelling, self._settings.language) else self._number(term))
                spellings.append(numbers[spelling] if term else 0)
            ends.append(offset + len(spellings))
        self._chunk_spellings.extend(spellings)
        self._chunk_starts.extend(ends)
        self.spelling_terms.extend(terms)

    def _number(self, term: str) -> int:
        if self._learning and term not in self._numbers and term not in self._blocked:
            self._numbers[term] = len(self.terms)
            self.terms.append(term)
        return self._numbers.get(term, -1)

    def _with_phrases(self, spellings: NDArray, parts: NDArray) -> tuple[NDArray, NDArray]:
        """Add an occurrence for each pair of neighbouring words that both count."""
        counted = self.spelling_terms.values[spellings] >= 0
        same_field = (parts[:-1] == parts[1:]) | ((parts[:-1] % 3 == 1) & (parts[1:] == parts[:-1] + 1))
        firsts = np.flatnonzero(counted[:-1] & counted[1:] & same_field)
        pairs, which = np.unique(spellings[firsts].astype(np.int64) << 32 | spellings[firsts + 1], return_inverse=True)
        term_of = self.spelling_terms.values
        numbers, terms = [], []
        for left, right in zip((pairs >> 32).tolist(), (pairs & 0xFFFFFFFF).tolist(), strict=True):
            spelling = f"{self.spellings[left]} {self.spellings[right]}"
            if spelling not in self._spelling_numbers:
                self._spelling_numbers[spelling] = len(self.spellings)
                self.spellings.append(spelling)
                terms.append(self._number(f"{self.terms[term_of[left]]} {self.terms[term_of[right]]}"))
            numbers.append(self._spelling_numbers[spelling])
        self.spelling_terms.extend(terms)
        return np.append(spellings, np.array(numbers, np.int32)[which]), np.append(parts, parts[firsts + 1])


@dataclass(frozen=True)
class Lexicon:
    terms: list[str]
    spellings: list[str]
    """The real word that rules show for each term."""

    def keep(self, numbers: NDArray) -> Self:
        kept = numbers.tolist()
        return type(self)([self.terms[n] for n in kept], [self.spellings[n] for n in kept])


def count_terms(
    documents: Sequence[Document], settings: Settings, progress: Callable[[float], None] = lambda share: None
) -> tuple[Counts, Lexicon]:
    """Read a whole corpus, and choose each term's commonest spelling."""
    reader, parts, uses, batch = Reader(settings), [], np.zeros(0), 1000
    for first in range(0, len(documents), batch):
        progress(first / len(documents))
        counts, spellings = reader.read(documents[first : first + batch])
        parts.append(counts)
        # Headlines have their own capitals, so a spelling from a body counts for more.
        tally = np.bincount(spellings, np.where(counts.mentions[0], 0.01, 1), len(reader.spellings))
        uses = tally + np.pad(uses, (0, len(tally) - len(uses)))
    terms = reader.spelling_terms.values
    order = np.lexsort((-uses, terms))
    commonest = order[np.searchsorted(terms[order], np.arange(len(reader.terms)))]
    return Counts.join(parts), Lexicon(reader.terms, [reader.spellings[n] for n in commonest.tolist()])

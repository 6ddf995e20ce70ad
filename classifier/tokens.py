"""Turns documents into arrays of word numbers, analysing each distinct chunk of text once."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from classifier.counts import gather
from classifier.inputs import Document
from classifier.settings import PLACES, Settings
from classifier.words import analyzer, lead_end, spaced

_HAS_LETTER = re.compile(r"[^\W\d_]|[^ -~]|&").search


@dataclass(frozen=True)
class Tokens:
    """Every word of some documents, in order."""

    spellings: NDArray
    """Twice the number of the word's spelling, plus one if a hyphen joins it to the word before."""
    part_ends: NDArray
    """After a leading zero, where each document's title, lead and remainder end."""

    def parts(self) -> NDArray:
        return np.repeat(np.arange(len(self.part_ends) - 1, dtype=np.int32), np.diff(self.part_ends))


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


class Tokenizer:
    """Remembers every chunk and spelling that it meets. Not to be shared between threads."""

    def __init__(self, settings: Settings, number_of: Callable[[str], int]) -> None:
        self._analyzer, self._reach = analyzer(settings.language, settings.stemmer), PLACES.index(settings.text)
        self._number_of = number_of
        self._chunks: defaultdict[str, int] = defaultdict(count().__next__)
        self._chunk_starts, self._chunk_spellings = _Growing(0), _Growing()
        # Spelling 0 is punctuation and anything else that is no word.
        self.spellings = [""]
        self._spelling_numbers = {"": 0}
        self._spelling_terms = _Growing(-1)

    @property
    def remembered(self) -> int:
        return len(self._chunk_spellings.values)

    def terms(self, spellings: NDArray) -> NDArray:
        """The term that each token counts as, or -1."""
        return self._spelling_terms.values[spellings >> 1]

    def tokens(self, documents: Sequence[Document]) -> Tokens:
        known, number = len(self._chunks), self._chunks.__getitem__
        numbers: list[int] = []
        ends = [0]
        for document in documents:
            body = spaced(document.body)
            cut = lead_end(body)
            for place, part in enumerate((spaced(document.title), body[:cut], body[cut:])):
                if place <= self._reach:
                    numbers += map(number, part.split())
                ends.append(len(numbers))
        self._learn(list(islice(reversed(self._chunks), len(self._chunks) - known))[::-1])
        positions, starts = gather(self._chunk_starts.values, np.fromiter(numbers, np.int32, len(numbers)))
        return Tokens(self._chunk_spellings.values[positions], starts[ends])

    def _learn(self, chunks: list[str]) -> None:
        spellings: list[int] = []
        ends, terms = [], []
        offset, numbers, analyze = self.remembered, self._spelling_numbers, self._analyzer.analyze
        for chunk in chunks:
            if chunk in numbers and chunk.isascii() and chunk.isalpha():
                spellings.append(2 * numbers[chunk])
            elif not _HAS_LETTER(chunk):
                spellings.append(0)
            else:
                for term, spelling, start, _ in analyze(chunk):
                    if term and spelling not in numbers:
                        numbers[spelling] = len(self.spellings)
                        self.spellings.append(spelling)
                        terms.append(-1 if self._analyzer.is_stop_word(spelling) else self._number_of(term))
                    spellings.append(2 * numbers[spelling] + (start > 0) if term else 0)
            ends.append(offset + len(spellings))
        self._chunk_spellings.extend(spellings)
        self._chunk_starts.extend(ends)
        self._spelling_terms.extend(terms)

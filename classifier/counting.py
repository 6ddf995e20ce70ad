"""Counts words and two-word phrases: in a corpus to learn from, or in new documents for a model."""

import threading
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.counts import Counts, Lexicon
from classifier.inputs import Document, Report
from classifier.settings import Settings
from classifier.tokens import Tokenizer, Tokens
from classifier.words import analyzer

MOST_MENTIONS = 255
MIN_PHRASE_DOCUMENTS = 4
_BATCH = 1000
_MOST_REMEMBERED = 500_000
_HALF = 32
_LOW = (1 << _HALF) - 1


@dataclass(frozen=True)
class Reading:
    """Counts, and how each document first spells each term."""

    counts: Counts
    codes: NDArray
    """For each cell, one token's spelling in the high half and, for a phrase, the next one's in the low half."""
    spellings: list[str]

    def spell(self, codes: NDArray) -> list[str]:
        spellings = self.spellings
        return [
            spellings[first] + " -"[second & 1] + spellings[second >> 1] if second else spellings[first]
            for first, second in zip((codes >> (_HALF + 1)).tolist(), (codes & _LOW).tolist(), strict=True)
        ]

    def spelling_of(self, row: int, term: int) -> str:
        """How a document spells a term that it holds."""
        start, end = self.counts.starts[row : row + 2].tolist()
        cell = bisect_left(self.counts.terms, term, start, end)
        return self.spell(self.codes[cell : cell + 1])[0]


class Reader:
    """Counts a model's terms in new documents. Safe to share between threads."""

    def __init__(self, settings: Settings, terms: Sequence[str]) -> None:
        self._settings, self._width = settings, len(terms)
        self._numbers = numbers = {term: number for number, term in enumerate(terms)}
        pairs = ((*term.split(" "), number) for number, term in enumerate(terms) if " " in term)
        phrases = [(numbers[a] << _HALF | numbers[b], n) for a, b, n in pairs if a in numbers and b in numbers]
        table = np.array(phrases, np.int64).reshape(-1, 2)
        self._phrase_keys, self._phrase_terms = table[np.argsort(table[:, 0])].T.copy()
        self._lock = threading.Lock()
        self._tokenizer = self._new_tokenizer()

    def _new_tokenizer(self) -> Tokenizer:
        numbers = self._numbers
        return Tokenizer(self._settings, lambda term: numbers.get(term, -1))

    def read(self, documents: Sequence[Document]) -> Reading:
        with self._lock:
            # The tokenizer is put back only after a whole batch, so an interrupted one leaves nothing half learned.
            tokenizer, self._tokenizer = self._tokenizer, self._new_tokenizer()
            reading = _count(tokenizer, tokenizer.tokens(documents), self._phrase_keys, self._phrase_terms, self._width)
            if tokenizer.remembered < _MOST_REMEMBERED:
                self._tokenizer = tokenizer
        return reading


def count_terms(
    documents: Sequence[Document], settings: Settings, progress: Report = lambda share: None
) -> tuple[Counts, Lexicon]:
    """Read a whole corpus, and choose each term's commonest spelling."""
    blocked = {analyzer(settings.language, settings.stemmer).terms(entry) for entry in settings.blocklist}
    numbers: dict[str, int] = {}
    tokenizer = Tokenizer(settings, lambda term: -1 if (term,) in blocked else numbers.setdefault(term, len(numbers)))
    batches = []
    for first in range(0, max(1, len(documents)), _BATCH):
        progress(first / max(1, len(documents)) / 2)
        batches.append(tokenizer.tokens(documents[first : first + _BATCH]))

    terms = list(numbers)
    keys = _common_pairs(tokenizer, batches) if settings.phrases else np.zeros(0, np.int64)
    phrases = [(terms[key >> _HALF], terms[key & _LOW]) for key in keys.tolist()]
    keys = keys[np.array([phrase not in blocked for phrase in phrases], bool)]
    phrase_terms = len(terms) + np.arange(len(keys))
    terms += [" ".join(phrase) for phrase in phrases if phrase not in blocked]

    parts, tallies = [], []
    for number, tokens in enumerate(batches):
        progress((1 + number / len(batches)) / 2)
        reading = _count(tokenizer, tokens, keys, phrase_terms, len(terms))
        parts.append(reading.counts)
        # Headlines have their own capitals, so a spelling from a body counts for more.
        tallies.append(_tally(reading.codes, reading.counts.terms, np.where(reading.counts.mentions[0], 0.01, 1)))
    codes, code_terms, uses = _tally(*map(np.concatenate, zip(*tallies, strict=True)))
    order = np.lexsort((-uses, code_terms))
    commonest = codes[order[np.searchsorted(code_terms[order], np.arange(len(terms)))]]
    return Counts.join(parts), Lexicon(terms, reading.spell(commonest))


def _tally(codes: NDArray, terms: NDArray, uses: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    distinct, which = np.unique(codes, return_inverse=True)
    distinct_terms = np.empty(len(distinct), np.int32)
    distinct_terms[which] = terms
    return distinct, distinct_terms, np.bincount(which, uses, len(distinct))


def _pairs(terms: NDArray, parts: NDArray) -> tuple[NDArray, NDArray]:
    """Where two words that count stand side by side in a title or a body, and a key for each pair."""
    fields = parts - (parts % 3 == 2)
    firsts = np.flatnonzero((terms[:-1] >= 0) & (terms[1:] >= 0) & (fields[:-1] == fields[1:]))
    return firsts, terms[firsts].astype(np.int64) << _HALF | terms[firsts + 1]


def _common_pairs(tokenizer: Tokenizer, batches: Sequence[Tokens]) -> NDArray:
    keys = np.concatenate([_pairs(tokenizer.terms(tokens.spellings), tokens.parts())[1] for tokens in batches])
    keys.sort()
    ahead = MIN_PHRASE_DOCUMENTS - 1
    common = keys[ahead:][keys[ahead:] == keys[:-ahead]]
    return common[np.diff(common, prepend=-1) != 0]


def _count(tokenizer: Tokenizer, tokens: Tokens, phrase_keys: NDArray, phrase_terms: NDArray, width: int) -> Reading:
    all_terms, all_parts = tokenizer.terms(tokens.spellings), tokens.parts()
    words = np.flatnonzero(all_terms >= 0)
    terms, parts = all_terms[words], all_parts[words]
    codes = (tokens.spellings[words] & ~1).astype(np.int64) << _HALF
    if len(phrase_keys):
        firsts, keys = _pairs(all_terms, all_parts)
        slots = np.searchsorted(phrase_keys, keys) % len(phrase_keys)
        listed = phrase_keys[slots] == keys
        firsts = firsts[listed]
        terms = np.append(terms, phrase_terms[slots[listed]].astype(np.int32))
        parts = np.append(parts, all_parts[firsts + 1])
        codes = np.append(
            codes, (tokens.spellings[firsts] & ~1).astype(np.int64) << _HALF | tokens.spellings[firsts + 1]
        )

    # One sort brings each cell's occurrences together, earliest first.
    shift = len(terms).bit_length()
    keys = ((parts // 3).astype(np.int64) * width + terms) << shift | np.arange(len(terms))
    keys.sort()
    order, cells = keys & ((1 << shift) - 1), keys >> shift
    bounds = np.append(np.flatnonzero(np.diff(cells, prepend=-1)), len(cells))
    first, places = order[bounds[:-1]], parts[order] % 3
    mentions = np.empty((3, len(first)), np.uint8)
    running = np.zeros(len(places) + 1, np.int32)
    for place in range(3):
        np.cumsum(places <= place, out=running[1:])
        mentions[place] = np.minimum(np.diff(running[bounds]), MOST_MENTIONS)
    starts = np.searchsorted(parts[first] // 3, np.arange(len(tokens.part_ends) // 3 + 1)).astype(np.int32)
    return Reading(Counts(starts, terms[first], mentions, width), codes[first], tokenizer.spellings)

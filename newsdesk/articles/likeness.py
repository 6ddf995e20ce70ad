"""How alike two texts are: the same story in a new version, or nearly the same words."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Set
from functools import cached_property
from itertools import pairwise
from string import punctuation
from zlib import crc32

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W\u3040-\u9fff]+|[\u3040-\u9fff]")
_PUNCTUATION_AS_SPACE = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_COMPARED_CHARACTERS = 20_000
_FINGERPRINTED_CHARACTERS = 2_000
_BANDS, _HASHES_IN_A_BAND = 4, 3
# Under this, a body such as "Read more" says nothing about which story it belongs to.
_TELLING_WORDS = 4
_BRIEF_WORDS = 40
_FINGERPRINTED_WORDS = 12


def content_hash(title: str, body: str) -> str:
    return hashlib.blake2b(f"{title}\n{body}".encode(), digest_size=16).hexdigest()


class Wording:
    """A title and a body as words, without regard to case, spacing and punctuation."""

    def __init__(self, title: str, body: str) -> None:
        self._title, self._body = title, body

    @cached_property
    def title(self) -> list[str]:
        return _WORD.findall(self._title.lower())

    @cached_property
    def body(self) -> list[str]:
        return _WORD.findall(self._body[:_COMPARED_CHARACTERS].lower())

    @cached_property
    def body_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.body))

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return self.body_pairs | set(pairwise(["", *self.title]))

    def overlap(self, other: "Wording") -> float:
        return _jaccard(self.pairs, other.pairs)

    def is_same_story(self, other: "Wording", *, days_apart: bool = False) -> bool:
        """For two texts under one id: whether one is the other corrected, retitled, cut or extended.

        Reports that follow a template share much of their wording. So under another day's date, or another title,
        more of the body must have been kept.
        """
        shorter = min(len(self.body), len(other.body))
        titles = _jaccard(set(self.title), set(other.title))
        if shorter < _TELLING_WORDS:
            everything = _jaccard({*self.title, *self.body}, {*other.title, *other.body})
            return (everything if shorter else max(titles, everything)) > (0.9 if days_apart else 0.5)
        kept = len(self.body_pairs & other.body_pairs) / min(len(self.body_pairs), len(other.body_pairs))
        if self.title and titles == 1 and shorter < _BRIEF_WORDS and not days_apart:
            # One corrected word breaks two pairs, which may be most of a single sentence's.
            return kept >= 0.35 or _jaccard(set(self.body), set(other.body)) >= 0.5
        if titles >= 0.6 or not (self.title or other.title):
            return kept >= (0.85 if days_apart else 0.35)
        return kept >= (0.85 if days_apart or (titles < 0.25 and shorter < _BRIEF_WORDS) else 0.7)

    def is_near_duplicate(self, other: "Wording") -> bool:
        if min(len(self.body), len(other.body)) >= _FINGERPRINTED_WORDS:
            return _jaccard(self.body_pairs, other.body_pairs) >= 0.75
        return self.overlap(other) >= 0.75

    def differs_much(self, other: "Wording") -> bool:
        return self.overlap(other) < 0.7

    def fingerprints(self, desk_id: int) -> list[int]:
        """Numbers of which near-duplicates very likely share one, and other texts hardly ever.

        These are MinHash bands over runs of three words, by one-permutation hashing (Li, Owen and Zhang, 2012).
        """
        words = _encoded_words(self._body[:_FINGERPRINTED_CHARACTERS])
        if len(words) < _FINGERPRINTED_WORDS:
            words = _encoded_words(self._title) + words
        # Each checksum goes on from the one before, so no run has to be put together.
        hashes = sorted(map(crc32, words[2:], map(crc32, words[1:], map(crc32, words))))
        if not hashes:
            return []
        bins = _BANDS * _HASHES_IN_A_BAND
        least = [hashes[bisect_left(hashes, (number << 32) // bins) % len(hashes)] for number in range(bins)]
        bands = (f"{desk_id} {least[band::_BANDS]}".encode() for band in range(_BANDS))
        return list({int.from_bytes(hashlib.blake2b(band, digest_size=8).digest(), signed=True) for band in bands})


def _encoded_words(text: str) -> list[bytes]:
    """Much quicker than `_WORD`, which only text without spaces needs."""
    words = text.lower().encode().translate(_PUNCTUATION_AS_SPACE).split()
    return words if len(words) * 20 > len(text) else [word.encode() for word in _WORD.findall(text.lower())]


def _jaccard(first: Set[object], second: Set[object]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0

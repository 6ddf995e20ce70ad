"""Finds the words in a text and the term that each counts as.

A text is split at white space into chunks, and everything else is a function of one chunk. So each distinct chunk
is analysed once, and counting, highlighting and keyword matching cannot disagree.
"""

import html
import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

import regex

from classifier.languages import stemmer, stop_words

LEAD_LENGTH = 500
LONGEST_WORD = 60

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー]"
_SPACED = rf"[[\p{{L}}\p{{M}}\p{{N}}\u00ad]--{_UNSPACED}]"
_PIECE = regex.compile(
    rf"""(?P<unspaced>[{_UNSPACED}&&[\p{{L}}\p{{M}}]]+)
    | (?P<word>
        [A-Za-z](?:\.[A-Za-z](?!{_SPACED}))+(?:\.(?!{_SPACED}))?  # U.S.
        | {_SPACED}+(?:(?<=\p{{L}})[-‐‑](?=\d){_SPACED}+    # F-35
                     | &(?=\p{{L}}(?!{_SPACED})){_SPACED})?  # AT&T
    )
    | (?P<hyphen>(?<={_SPACED})-(?={_SPACED}))
    | (?P<pause>.)""",
    regex.VERBOSE | regex.DOTALL | regex.V1,
)
_DEBRIS = re.compile(r"&(?:amp;)*#?\w+;|&(?:quot|amp|nbsp|lt|gt)\b|\\u[0-9a-f]{4}|(?:https?://|www\.)[!-~]+")
_MOJIBAKE = re.compile("[ÂÃÐÑâ][^\x00-\x7f]")
_UNMARKED = {0x20: None, 0xAD: None, 0x307: None, 0x2010: "-"}
_LEFTOVERS = frozenset({"quot", "nbsp", "apos", "ldquo", "rdquo", "lsquo", "rsquo", "mdash", "ndash", "hellip"})
_LATIN = "[A-Za-zß-áã-öø-ÿÄÖÜÉ]{2,}"
# A short cut for the commonest chunks: one word or two with a hyphen, perhaps between punctuation.
_PLAIN = re.compile(rf"""([("“‘„«<]?)({_LATIN})(?:-({_LATIN}))?([,.:;!?)"”“»>]*)""").fullmatch
_ENTITY = re.compile(r"&(?:#?\w{1,10};|nbsp\b)")
CHUNK = re.compile(r"\S+")
_REST_OF_CHUNK = re.compile(rf"\S{{0,{LONGEST_WORD}}}(?!\S)")


Word = tuple[str, str, int, int]
"""A term, its spelling, its start and its end. An empty term is anything that ends a phrase: a comma, a number."""
_PAUSE: Word = ("", "", 0, 0)


class Analyzer:
    """Turns chunks into words. Safe to share between threads."""

    def __init__(self, language: str, algorithm: str = "snowball") -> None:
        self._language, self._stem = language, stemmer(language, algorithm)
        self._lock = threading.Lock()
        self.term = lru_cache(maxsize=200_000)(self._term)
        self._remembered = lru_cache(maxsize=100_000)(self.analyze)

    def is_stop_word(self, spelling: str) -> bool:
        return self._folded(_cleaned(spelling)[0]) in self._stop_words

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return frozenset(map(self._folded, stop_words(self._language)))

    def _folded(self, spelling: str) -> str:
        folded = (spelling.replace("I", "ı") if self._language == "tr" else spelling).casefold()
        return folded if folded.isascii() else unicodedata.normalize("NFKC", folded).translate(_UNMARKED)

    def _term(self, spelling: str) -> str:
        folded = self._folded(spelling)
        if not 1 < len(folded) <= LONGEST_WORD or folded.isnumeric() or folded in _LEFTOVERS:
            return ""
        # The Turkish stemmer needs the dotless i, but foreign names and capitals are written with either.
        dotted = folded.replace("ı", "i")
        if not dotted.isalpha() and dotted.isascii():
            return dotted.rstrip(".").replace("-", "")
        with self._lock:
            return self._stem(folded).replace("ı", "i")

    def analyze(self, chunk: str) -> list[Word]:
        """The words of one chunk, with positions inside it."""
        if plain := _PLAIN(chunk):
            before, first, second, after = plain.groups()
            words = [_PAUSE] if before else []
            words.append((self.term(first), first, len(before), plain.end(2)))
            if second:
                words.append((self.term(second), second, *plain.span(3)))
            return [*words, _PAUSE] if after else words
        clean, origins = _cleaned(chunk)
        if origins is None:
            return list(self._pieces(clean))
        return [
            (term, chunk[origins[start] : origins[end]], origins[start], origins[end])
            for term, _, start, end in self._pieces(clean)
        ]

    def _pieces(self, text: str) -> Iterator[Word]:
        for piece in _PIECE.finditer(text):
            kind, (start, end) = piece.lastgroup, piece.span()
            if kind == "word":
                yield self.term(piece[0]), piece[0], start, end
            elif kind == "unspaced":
                # Without spaces, overlapping pairs of characters stand in for words.
                for first in range(start, max(start + 1, end - 1)):
                    pair = text[first : min(end, first + 2)]
                    yield from (_PAUSE, (pair, pair, first, first + len(pair)))
                yield _PAUSE
            elif kind == "pause":
                yield _PAUSE

    def words(self, text: str) -> Iterator[Word]:
        """The words of a whole text, with positions inside it."""
        for chunk in CHUNK.finditer(spaced(text)):
            offset = chunk.start()
            analyze = self._remembered if len(chunk[0]) <= LONGEST_WORD else self.analyze
            for term, spelling, start, end in analyze(chunk[0]):
                yield term, spelling, offset + start, offset + end

    def terms(self, text: str) -> tuple[str, ...]:
        """The terms of a word or phrase that someone typed."""
        return tuple(term for term, _, _, _ in self.words(text) if term)


@cache
def analyzer(language: str, algorithm: str = "snowball") -> Analyzer:
    return Analyzer(language, algorithm)


def spaced(text: str) -> str:
    """The text with real spaces in the place of entities for them, and every word where it was."""
    return _ENTITY.sub(_blank_if_space, text) if "&" in text else text


def _blank_if_space(entity: re.Match[str]) -> str:
    return " " * len(entity[0]) if html.unescape(entity[0]).isspace() else entity[0]


def lead_end(body: str) -> int:
    """Where the lead stops: after its last character, or at the end of the word that this falls in."""
    if len(body) <= LEAD_LENGTH:
        return len(body)
    rest = _REST_OF_CHUNK.match(body, LEAD_LENGTH - 1)
    return rest.end() if rest else LEAD_LENGTH


def _cleaned(chunk: str) -> tuple[str, list[int] | None]:
    """The chunk without entities, addresses and wrong decoding, and where each character was if any moved."""
    if len(chunk) <= LONGEST_WORD and _MOJIBAKE.search(chunk):
        import ftfy

        repaired = ftfy.fix_encoding(chunk)
        if repaired != chunk and sum(len(letter.encode(errors="replace")) for letter in repaired) == len(chunk):
            places = [0]
            for letter in repaired:
                places.append(places[-1] + len(letter.encode(errors="replace")))
            return repaired, places
    if not _DEBRIS.search(chunk):
        return chunk, None
    letters: list[str] = []
    origins: list[int] = []
    done = 0
    for debris in _DEBRIS.finditer(chunk):
        meant = html.unescape(html.unescape(debris[0]))
        letters += chunk[done : debris.start()], meant if len(meant) == 1 else " "
        origins += range(done, debris.start() + 1)
        done = debris.end()
    return "".join(letters) + chunk[done:], [*origins, *range(done, len(chunk) + 1)]

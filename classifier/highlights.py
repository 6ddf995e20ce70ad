"""Finds given words and phrases in a document: to highlight them, or as a new category's keywords."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from classifier.conditions import WordCondition
from classifier.inputs import Document
from classifier.rules import Rule
from classifier.words import CHUNK, analyzer

Span = tuple[int, int]
MOST_KEYWORDS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Spans:
    """Half-open character ranges, in order and not overlapping."""

    title: tuple[Span, ...]
    body: tuple[Span, ...]


class _Phrases:
    """Words and phrases to look for in any of their forms, whatever punctuation or numbers stand between."""

    def __init__(self, phrases: Iterable[str], language: str) -> None:
        self._analyzer = analyzer(language)
        self._by_first_term: dict[str, list[tuple[list[str], str]]] = {}
        for phrase in dict.fromkeys(phrases):
            if terms := [term for term, _, _ in self._terms(phrase)]:
                self._by_first_term.setdefault(terms[0], []).append((terms, phrase))
        longest = max((len(terms) for phrases in self._by_first_term.values() for terms, _ in phrases), default=1)
        # With room for a dash or the like between each two words.
        self._window = re.compile(rf"\S+(?:\s+\S+){{0,{2 * longest - 2}}}")
        self._can_begin = lru_cache(maxsize=50_000)(self._has_first_term)

    def _terms(self, text: str) -> list[tuple[str, int, int]]:
        # Numbers and single letters are no features, but "Formula 1" and "vitamin D" are fair keywords.
        words = self._analyzer.words(text)
        return [(term or spelling.casefold(), start, end) for term, spelling, start, end in words if spelling]

    def find(self, text: str) -> Iterator[tuple[str, Span]]:
        # Few chunks can begin a phrase, and only the text from each of those is worth reading word by word.
        openers = set(filter(self._can_begin, set(text.split())))
        for chunk in CHUNK.finditer(text) if openers else ():
            if chunk[0] in openers and (window := self._window.match(text, chunk.start())):
                for phrase, (start, end) in self._find_all(window[0]):
                    if start < len(chunk[0]):
                        yield phrase, (chunk.start() + start, chunk.start() + end)

    def _has_first_term(self, chunk: str) -> bool:
        return any(term in self._by_first_term for term, _, _ in self._terms(chunk))

    def _find_all(self, text: str) -> Iterator[tuple[str, Span]]:
        words = self._terms(text)
        for position, (term, start, _) in enumerate(words):
            for terms, phrase in self._by_first_term.get(term, ()):
                run = words[position : position + len(terms)]
                if [word[0] for word in run] == terms:
                    yield phrase, (start, run[-1][2])


_phrases = lru_cache(maxsize=4)(_Phrases)


def spans(document: Document, words: Iterable[str], language: str) -> Spans:
    """Where any form of these words or phrases stands in the title and the body."""
    phrases = _Phrases(words, language)
    return Spans(_merged(phrases.find(document.title)), _merged(phrases.find(document.body)))


def _merged(found: Iterable[tuple[str, Span]]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for _, (start, end) in found:
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)


def keyword_rules(
    documents: Iterable[Document], keywords: Mapping[str, Sequence[str]], language: str
) -> list[dict[str, Rule]]:
    """For each document, a rule for every category whose keywords it mentions. Each is read once."""
    categories: dict[str, list[str]] = {}
    for category, entries in keywords.items():
        for keyword in entries:
            categories.setdefault(keyword.strip(), []).append(category)
    phrases, results = _phrases(tuple(categories), language), []
    for document in documents:
        met: dict[str, dict[str, WordCondition]] = {}
        for in_title, text in ((True, document.title), (False, document.body)):
            for keyword, (start, end) in phrases.find(text):
                condition = WordCondition(keyword, "title" if in_title else "text", found=text[start:end])
                for category in categories[keyword]:
                    conditions = met.setdefault(category, {})
                    if len(conditions) < MOST_KEYWORDS_SHOWN and all(
                        earlier.found.casefold() != condition.found.casefold() for earlier in conditions.values()
                    ):
                        conditions.setdefault(keyword, condition)
        results.append({category: Rule(tuple(found.values()), True, 0, 0) for category, found in met.items()})
    return results


def keyword_rule(document: Document, keywords: Sequence[str], language: str) -> Rule | None:
    """A rule written by the desk, if the document mentions any of the keywords."""
    return keyword_rules([document], {"": keywords}, language)[0].get("")

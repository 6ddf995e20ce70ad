"""The part of an article that shows why it matched."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape

from django.utils.safestring import SafeString

from newsdesk.articles.search.query import Term

LENGTH = 240
LEAD_IN = 60
# Endings that stand for one another, and what must come before them.
ENDINGS = [(r"\w[^\Waeiou]", "(?:y|ies|ied|ying)"), (r"\w{3}", "(?:ing|ed|e?s|e)?")]
# One letter for one, so that a place in the plain text is the same place in the article.
UNACCENTED = {code: unicodedata.normalize("NFD", chr(code))[0] for code in (*range(0x250), *range(0x1E00, 0x1F00))}


class Highlighter:
    """Marks the terms as the engines find them: whatever their case, accents and English endings."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._words = re.compile(rf"\b(?:{'|'.join(map(_forms, terms))})\b", re.IGNORECASE)

    def marked(self, text: str) -> SafeString:
        parts: list[str] = []
        done = 0
        for found in self._words.finditer(text.translate(UNACCENTED)):
            start, end = found.span()
            parts += escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"
            done = end
        return SafeString("".join([*parts, escape(text[done:])]))

    def excerpt(self, body: str) -> SafeString:
        first = self._words.search(body.translate(UNACCENTED))
        start = body.find(" ", first.start() - LEAD_IN, first.start()) + 1 if first and first.start() > LEAD_IN else 0
        end = start + LENGTH
        text = body[start:] if end >= len(body) else body[start:end].rsplit(" ", 1)[0] + " …"
        return self.marked(f"… {text}" if start else text)


def _forms(term: Term) -> str:
    words = r"\W+".join(_any_ending(word.translate(UNACCENTED)) for word in term.words)
    return words + r"\w*" if term.is_prefix else words


def _any_ending(word: str) -> str:
    for before, endings in ENDINGS:
        if found := re.fullmatch(f"(.*?{before}){endings}", word, re.IGNORECASE):
            return re.escape(found[1]) + endings
    return re.escape(word)

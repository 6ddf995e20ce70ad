"""The part of an article that shows why it matched."""

import re
from collections.abc import Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from newsdesk.articles.search.query import Term

LENGTH = 240
LEAD_IN = 60
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|e?s|e)$", re.IGNORECASE)


class Highlighter:
    def __init__(self, terms: Sequence[Term]) -> None:
        wanted = (term for term in terms if not term.is_excluded)
        self._words = re.compile(rf"\b({'|'.join(map(_forms, wanted))})\b", re.IGNORECASE)

    def marked(self, text: str) -> SafeString:
        pieces = map(escape, self._words.split(text))
        return mark_safe("".join(f"<mark>{piece}</mark>" if at % 2 else piece for at, piece in enumerate(pieces)))

    def excerpt(self, body: str) -> SafeString:
        first = self._words.search(body)
        start = body.find(" ", first.start() - LEAD_IN, first.start()) + 1 if first and first.start() > LEAD_IN else 0
        end = start + LENGTH
        text = body[start:] if end >= len(body) else body[start:end].rsplit(" ", 1)[0] + " …"
        return self.marked(f"… {text}" if start else text)


def _forms(term: Term) -> str:
    words = r"\W+".join(rf"{re.escape(ENDING.sub('', word))}(?:ing|ed|e?s|e)?" for word in term.words)
    return words + r"\w*" if term.is_prefix else words

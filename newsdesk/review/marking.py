"""An article's text as HTML, with the words behind each suggestion marked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from operator import itemgetter

from django.utils.safestring import SafeString

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.suggesting.advice import Text
from newsdesk.suggesting.shown import Span, highlights

# Past this, a report is shown in full but not marked, so that it opens as quickly as any article.
MARKED_LENGTH = 60_000
# A word of its own, so that no phrase is found across two spellings.
_BETWEEN = " xqx "


@dataclass(frozen=True, slots=True)
class MarkedText:
    title: SafeString
    body: SafeString


def marked(article: Text, words: Mapping[str, Sequence[str]], language: str) -> MarkedText:
    """Each `<mark>` lists in `data-for` the names under which `words` holds its word."""
    title, body = article.title, article.body
    text = IncomingArticle(title=title, body=body[:MARKED_LENGTH])
    in_title, in_body = highlights(text, [word for listed in words.values() for word in listed], language)
    spellings = {title[start:end] for start, end in in_title} | {body[start:end] for start, end in in_body}
    marks = _marks_for([spelling for spelling in spellings if "\n" not in spelling], words, language)
    html = _with_marks(body, in_body, marks).strip()
    paragraphs = re.split(r"\n\s*\n" if re.search(r"\n\s*\n", html) else r"\n", html)
    return MarkedText(
        SafeString(_with_marks(title, in_title, marks)),
        SafeString("".join(f'<p dir="auto">{paragraph}</p>' for paragraph in paragraphs if paragraph)),
    )


def _marks_for(spellings: list[str], words: Mapping[str, Sequence[str]], language: str) -> dict[str, str]:
    """Each spelling as HTML. Searching these few spares reading the whole article again for each name."""
    digest = _BETWEEN.join(spellings)
    names_at: list[list[str]] = [[] for _ in digest]
    for name, listed in words.items():
        for start, end in highlights(IncomingArticle(title=digest), listed, language)[0]:
            for names in names_at[start:end]:
                names.append(name)
    marks, start = {}, 0
    for spelling in spellings:
        # One name may want a phrase, and another only a word of it.
        runs = groupby(zip(spelling, names_at[start : start + len(spelling)], strict=True), key=itemgetter(1))
        marks[spelling] = "".join(
            f'<mark data-for="{escape(" ".join(names))}">{escape("".join(letter for letter, _ in run))}</mark>'
            for names, run in runs
        )
        start += len(spelling) + len(_BETWEEN)
    return marks


def _with_marks(text: str, spans: Sequence[Span], marks: Mapping[str, str]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in spans:
        if mark := marks.get(text[start:end]):
            parts += escape(text[done:start]), mark
            done = end
    return "".join([*parts, escape(text[done:])])

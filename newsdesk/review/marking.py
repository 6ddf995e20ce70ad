"""An article's text as HTML, with the words behind each suggestion marked."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from django.utils.safestring import SafeString

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.models import Article
from newsdesk.suggesting.shown import Span, highlights

# Past this, a report is shown in full but not marked, so that it opens as quickly as any article.
MARKED_LENGTH = 60_000
# A word of its own, so that no phrase is found across two spellings.
_BETWEEN = " xqx "


@dataclass(frozen=True, slots=True)
class MarkedText:
    title: SafeString
    body: SafeString


def marked(article: Article, words: Mapping[str, Sequence[str]], language: str) -> MarkedText:
    """Each `<mark>` lists in `data-for` the names under which `words` holds its word."""
    title, body = article.title, article.body
    text = IncomingArticle(title=title, body=body[:MARKED_LENGTH])
    in_title, in_body = highlights(text, [word for listed in words.values() for word in listed], language)
    spellings = {title[start:end] for start, end in in_title} | {body[start:end] for start, end in in_body}
    names = _names_by_spelling(list(spellings), words, language)
    html = _with_marks(body, in_body, names).strip()
    paragraphs = re.split(r"\n\s*\n" if re.search(r"\n\s*\n", html) else r"\n", html)
    return MarkedText(
        SafeString(_with_marks(title, in_title, names)),
        SafeString("".join(f'<p dir="auto">{paragraph}</p>' for paragraph in paragraphs if paragraph)),
    )


def _names_by_spelling(spellings: list[str], words: Mapping[str, Sequence[str]], language: str) -> dict[str, list[str]]:
    """Searching the few spellings that were found spares reading the whole article again for each name."""
    digest = IncomingArticle(title=_BETWEEN.join(spellings))
    spelling_at = [spelling for spelling in spellings for _ in spelling + _BETWEEN]
    names = defaultdict(list)
    for name, listed in words.items():
        for start, _ in highlights(digest, listed, language)[0]:
            names[spelling_at[start]].append(name)
    return names


def _with_marks(text: str, spans: Sequence[Span], names: Mapping[str, list[str]]) -> str:
    parts, done = [], 0
    for start, end in spans:
        spelling = text[start:end]
        if "\n" not in spelling:
            listed = escape(" ".join(names.get(spelling, ())))
            parts += escape(text[done:start]), f'<mark data-for="{listed}">{escape(spelling)}</mark>'
            done = end
    return "".join([*parts, escape(text[done:])])

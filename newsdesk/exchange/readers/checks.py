"""What every article must meet, whichever reader made it."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urljoin

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.results import BadRow, BadValue, Result, Row, Skipped

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def checked(article: IncomingArticle) -> IncomingArticle:
    """The article with tidy text. Raises `BadValue` if it cannot be stored."""
    hints = (_one_line(hint, "tag", limits.ROW_CHARACTERS)[: limits.NAME_CHARACTERS] for hint in article.hints)
    article = replace(
        article,
        title=_one_line(article.title, "title", limits.TITLE_CHARACTERS),
        body=_text(article.body, "body", limits.BODY_CHARACTERS),
        external_id=_one_line(article.external_id, "id", limits.ID_CHARACTERS),
        url=_one_line(article.url, "URL", limits.URL_CHARACTERS),
        source=_one_line(article.source, "source", limits.NAME_CHARACTERS),
        key=_one_line(article.key, "key", limits.KEY_CHARACTERS),
        categories=tuple(
            dict.fromkeys(
                tuple(_one_line(name, "category name", limits.NAME_CHARACTERS) for name in path)
                for path in article.categories
            )
        ),
        hints=tuple(dict.fromkeys(filter(None, hints)))[: limits.HINTS],
    )
    if len(article.categories) > limits.CATEGORIES:
        raise BadValue(f"The article has over {limits.CATEGORIES} categories, which is the limit.")
    if not all(name for path in article.categories for name in path):
        raise BadValue("A category has no name.")
    if _is_empty(article):
        raise BadValue("The article has neither a title nor a body.")
    return article


def item_result(line: int, read: Callable[[], IncomingArticle | str]) -> Result:
    """The outcome of reading a feed or wire item. `read` gives an article, or a noun for what it found instead."""
    try:
        found = read()
        if isinstance(found, str):
            return Skipped(line, found)
        if _is_empty(found):
            return Skipped(line, "empty item")
        # The sender may put a whole legal notice there, and nobody here can correct it.
        return Row(line, checked(replace(found, source=found.source[: limits.NAME_CHARACTERS])))
    except BadValue as problem:
        return BadRow(line, str(problem))


def absolute_url(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip()) if link.strip() else ""
    except ValueError:
        return ""


def whole_number(value: object) -> int | None:
    """A version or an urgency, which agencies send as a number or as text."""
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text := str(value).strip()) else None


def is_urgent(urgency: object) -> bool:
    """On the IPTC's scale 1 is a flash and 2 a bulletin; much routine copy goes out at 3."""
    return whole_number(urgency) in (1, 2)


def is_withdrawal(status: str) -> bool:
    return status.lower() in ("canceled", "cancelled", "withheld")


def _is_empty(article: IncomingArticle) -> bool:
    is_notice = article.withdrawn and (article.external_id or article.url or article.key)
    return not (article.title.strip() or article.body.strip() or is_notice)


def _text(text: str, name: str, limit: int) -> str:
    if len(text) > limit:
        raise BadValue(f"The {name} is over {limit:,} characters long, which is the limit.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise BadValue(f"The {name} has bytes that are not text. Save the file as UTF-8.") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL_CHARACTERS.sub(lambda match: "\n" if match[0].isspace() else "", text).strip()


def _one_line(text: str, name: str, limit: int) -> str:
    return " ".join(_text(text, name, limit).split()) if text else ""

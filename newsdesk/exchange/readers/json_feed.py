"""JSON Feed, versions 1 and 1.1."""

import html
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.exchange.readers.checks import absolute_url, item_result
from newsdesk.exchange.readers.dates import first_date
from newsdesk.exchange.readers.markup import html_to_text
from newsdesk.exchange.readers.results import BadValue, ReadOptions, Result, UnreadableFile


def read_json_feed(feed: Any, options: ReadOptions) -> Iterator[Result]:
    if not isinstance(feed, dict) or not isinstance(feed.get("items"), list):
        raise UnreadableFile("The JSON Feed has no list of items.")
    source = html.unescape(_text(feed, "title"))
    for number, item in enumerate(feed["items"], start=1):
        yield item_result(number, partial(_article, item, source, options.base_url))


def _article(item: Any, source: str, base_url: str) -> IncomingArticle:
    if not isinstance(item, dict):
        raise BadValue("The item is not a JSON object.")
    tags = item["tags"] if isinstance(item.get("tags"), list) else []
    return IncomingArticle(
        title=_text(item, "title"),
        body=html_to_text(_text(item, "content_html")) or _text(item, "content_text") or _text(item, "summary"),
        external_id=_text(item, "id"),
        url=absolute_url(base_url, _text(item, "url") or _text(item, "external_url")),
        source=source,
        published=first_date(item.get("date_published"), item.get("date_modified")),
        hints=tuple(tag for tag in tags if isinstance(tag, str)),
        updated=first_date(item.get("date_modified")),
    )


def _text(item: Mapping[str, Any], name: str) -> str:
    return str(item[name]) if isinstance(item.get(name), str | int | float) else ""

"""RSS and Atom, through feedparser, which also reads feeds that are not well-formed."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO, Any
from xml.sax import SAXException

import feedparser

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.checks import absolute_url, item_result
from newsdesk.exchange.readers.dates import first_date
from newsdesk.exchange.readers.markup import html_to_text
from newsdesk.exchange.readers.results import BadValue, ReadOptions, Result, UnreadableFile
from newsdesk.exchange.readers.streams import size_of

# feedparser takes these for the item's content, so a photo's caption would replace the story.
_MEDIA_NOTE = re.compile(rb"(</?)(?:media:description|itunes:summary)\b[^<>]*?(/?>)")


def read_feed(content: IO[bytes], options: ReadOptions) -> Iterator[Result]:
    limits.check_size(size_of(content), limits.FEED_BYTES, "a feed")
    # Without a charset, "text/xml" would overrule the feed's own declaration.
    headers = {"content-type": options.content_type} if "charset" in options.content_type.lower() else {}
    data = content.read()
    if not (encoding := json.detect_encoding(data)).startswith("utf-8"):
        data = data.decode(encoding, errors="replace").encode()
        headers = {"content-type": "application/xml; charset=utf-8"}
    data = _MEDIA_NOTE.sub(rb"\1medianote\2", _without_prolog(data))
    try:
        # Given a stream, feedparser never takes its input for a path or an address to open.
        parsed = feedparser.parse(
            io.BytesIO(data), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except Exception as error:  # Its lenient parser fails on damaged input in ways that it does not document.
        raise UnreadableFile("The feed is too damaged to read.") from error
    if not parsed.entries and isinstance(parsed.get("bozo_exception"), SAXException):
        raise UnreadableFile("The feed is damaged or cut short, and no item could be read.")
    try:
        source = _plain(parsed.feed.get("title_detail"))
    except BadValue as problem:
        raise UnreadableFile(str(problem)) from None
    base_url = options.base_url or parsed.feed.get("link", "")
    for number, entry in enumerate(parsed.entries, start=1):
        yield item_result(number, partial(_article, entry, source, base_url))


def _without_prolog(data: bytes) -> bytes:
    """Only the declaration may stay ahead of the feed, since feedparser would expand the entities of a DOCTYPE."""
    declaration = re.search(rb"<\?xml [^<>]*\?>", data[:1000])
    root = re.search(rb"<(\w{1,50}:)?(rss|feed|rdf|entry)\b", data, re.IGNORECASE)
    return (declaration[0] + b"\n" if declaration else b"") + data[root.start() if root else 0 :]


def _article(entry: Any, source: str, base_url: str) -> IncomingArticle:
    # Asked for a missing "updated", feedparser's own lookup warns and gives "published".
    updated = dict.get(entry, "updated")
    content = max(map(_plain, entry.get("content", ())), key=len, default="")
    link = absolute_url(base_url, entry.get("link", ""))
    # feedparser takes an id for the link when there is none, though most ids are no address.
    if entry.get("link") == entry.get("id") and not entry.get("link", "").startswith(("http://", "https://", "/")):
        link = ""
    return IncomingArticle(
        title=_plain(entry.get("title_detail")),
        body=content or _plain(entry.get("summary_detail")) or html_to_text(entry.get("medianote", "")),
        external_id=entry.get("id", ""),
        url=link,
        source=source,
        published=first_date(entry.get("published"), entry.get("created"), updated),
        hints=tuple(tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", ())),
        updated=first_date(updated),
    )


def _plain(text: Mapping[str, Any] | None) -> str:
    if not isinstance(text, Mapping) or not isinstance(value := text.get("value"), str):
        return ""
    kind = text.get("type", "")
    if "html" in kind or "xml" in kind:
        return html_to_text(value)
    return value if kind.startswith("text") else ""

"""JSON Lines in our own format, and ninjs."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from newsdesk.articles.models import Status
from newsdesk.exchange.exports.articles import OutgoingArticle

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def record(article: OutgoingArticle) -> dict[str, Any]:
    return {
        "id": article.external_id,
        "title": article.title,
        "body": article.body,
        "source": article.source,
        "published": _moment(article.published),
        "url": article.url,
        "kind": article.kind,
        "categories": [node.path for node in article.categories],
        "category_codes": [node.code for node in article.categories],
        "status": article.status,
        "key": article.key,
        "suggestions": article.suggestions,
        "hints": article.hints,
        "urgent": article.urgent,
        "version": article.wire_version,
        "updated": _moment(article.updated),
        "embargoed_until": _moment(article.embargoed_until),
    }


def json_lines(articles: Iterable[OutgoingArticle]) -> Iterator[str]:
    return (_line(record(article)) + "\n" for article in articles)


def ninjs(articles: Iterable[OutgoingArticle], language: str) -> Iterator[str]:
    """A JSON list of ninjs 2.1 items."""
    yield "["
    for number, article in enumerate(articles):
        yield (",\n" if number else "\n") + _line(_ninjs_item(article, language))
    yield "\n]\n"


def _ninjs_item(article: OutgoingArticle, language: str) -> dict[str, Any]:
    item = {
        "uri": f"urn:newsdesk:{article.key}",
        "type": "text",
        "language": language,
        "version": None if article.wire_version is None else str(article.wire_version),
        "firstcreated": _moment(article.published),
        "versioncreated": _moment(article.updated or article.published or article.received),
        "pubstatus": "canceled" if article.status == Status.WITHDRAWN else "usable",
        "embargoed": _moment(article.embargoed_until),
        "urgency": 2 if article.urgent else None,
        "headlines": article.title and [{"role": "main", "value": article.title}],
        "bodies": article.body and [{"role": "main", "contenttype": "text/plain", "value": article.body}],
        "subjects": [
            {"name": node.name, "literal": node.code, "rel": "classifies"} | ({"uri": node.uri} if node.uri else {})
            for node in article.categories
        ],
        "infosources": article.source and [{"name": article.source}],
        "altids": [
            {"role": role, "value": value}
            for role, value in (("id", article.external_id), ("url", article.url))
            if value
        ],
    }
    return {name: value for name, value in item.items() if value}


def _line(value: dict[str, Any]) -> str:
    # JSON allows these three in a string, but many programs end a line at them.
    return _encode(value).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _moment(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z") if moment else None

"""IPTC ninjs, versions 1 to 3. Version 2 turned single values into lists, and version 3 uses camelCase."""

from collections.abc import Mapping
from typing import Any

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.exchange.readers.checks import is_urgent, is_withdrawal, whole_number
from newsdesk.exchange.readers.dates import UNTIL_FURTHER_NOTICE, first_date, parse_date
from newsdesk.exchange.readers.markup import html_to_text

_NOT_ARTICLES = {"composite": "package", "planning": "event", "component": "component"} | {
    name: name for name in ("picture", "graphic", "audio", "video", "event")
}
_OWN_NAMES = frozenset({"pubstatus", "versioncreated", "firstcreated", "headlines", "bodies", "body_xhtml"})
_EMBARGO_NAMES = ("embargoeduntil", "embargoed_until", "embargoed", "embargo")
_FOREIGN_NAMES = frozenset({"body", "categories", "category", "content", "text"})


def is_ninjs(item: Mapping[str, Any]) -> bool:
    """Whether an object is an agency's item, whose subjects are only hints, and not an archive's record."""
    names = set(map(str.lower, item))
    if names & _FOREIGN_NAMES:
        return False
    if "uri" in names and ("title" not in names or names & {"type", "body_text"}):
        return True
    return bool(names & _OWN_NAMES) or ("guid" in names and item.get("type") in ("text", *_NOT_ARTICLES))


def ninjs_article(original: Mapping[str, Any]) -> IncomingArticle | str:
    item = _lower_keys(original)

    def text(*names: str) -> str:
        return next((str(item[name]) for name in names if isinstance(item.get(name), str | int) and item[name]), "")

    if other := _NOT_ARTICLES.get(text("type").lower()):
        return other
    headlines = sorted(_objects(item.get("headlines")), key=lambda headline: headline.get("role") not in ("main", None))
    subjects = _objects(item.get("subjects") or item.get("subject"))
    keywords = item["keywords"] if isinstance(item.get("keywords"), list) else []
    sources = [source.get("name") for source in _objects(item.get("infosources") or item.get("infosource"))]
    urls = [str(other.get("value", "")) for other in _objects(item.get("altids")) if other.get("role") == "url"]
    embargo = parse_date(str(next(filter(None, map(item.get, _EMBARGO_NAMES)), "")))
    return IncomingArticle(
        title=text("headline") or next(filter(None, map(_plain, headlines)), "") or text("title"),
        body=html_to_text(text("body_html", "body_xhtml", "body_html5"))
        or text("body_text")
        or _best_text(item.get("bodies"))
        or html_to_text(text("description_html"))
        or text("description_text")
        or _best_text(item.get("descriptions")),
        external_id=text("uri", "guid", "id"),
        url=urls[0] if urls else text("url"),
        source=text("source", "copyrightholder") or next((name for name in sources if isinstance(name, str)), ""),
        published=first_date(*map(text, ("firstpublished", "firstcreated", "contentcreated", "versioncreated"))),
        hints=tuple(tag for tag in [*(subject.get("name") for subject in subjects), *keywords] if isinstance(tag, str)),
        wire_version=whole_number(item.get("version")),
        updated=first_date(text("versioncreated")),
        urgent=is_urgent(item.get("urgency")),
        embargoed_until=embargo or (UNTIL_FURTHER_NOTICE if text("pubstatus").lower() == "embargoed" else None),
        states_embargo=True,
        withdrawn=is_withdrawal(text("pubstatus")),
    )


def _lower_keys(mapping: Mapping[str, Any]) -> dict[str, Any]:
    return {name.lower(): value for name, value in mapping.items()}


def _objects(value: Any) -> list[dict[str, Any]]:
    return [_lower_keys(entry) for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _content_type(rendition: Mapping[str, Any]) -> str:
    return str(rendition.get("contenttype") or rendition.get("role") or "").lower()


def _plain(rendition: Mapping[str, Any]) -> str:
    if not isinstance(value := rendition.get("value"), str):
        return ""
    is_markup = any(name in _content_type(rendition) for name in ("html", "xml", "nitf"))
    return html_to_text(value) if is_markup else value


def _best_text(renditions: Any) -> str:
    """One rendition of the text. HTML marks its paragraphs, so it comes before plain text and other XML."""

    def rank(rendition: Mapping[str, Any]) -> tuple[bool, ...]:
        kind = _content_type(rendition)
        is_excerpt = str(rendition.get("role")).lower() in ("summary", "teaser", "intro", "lead", "creditline")
        return is_excerpt, "html" not in kind, "xml" in kind or "nitf" in kind

    return next(filter(None, map(_plain, sorted(_objects(renditions), key=rank))), "")

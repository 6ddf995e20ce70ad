"""IPTC NewsML-G2: one item, or a message that holds several."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import IO

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.checks import is_urgent, is_withdrawal, item_result, whole_number
from newsdesk.exchange.readers.dates import UNTIL_FURTHER_NOTICE, first_date, parse_date
from newsdesk.exchange.readers.markup import element_to_text, html_to_text
from newsdesk.exchange.readers.nitf import nitf_body, nitf_title
from newsdesk.exchange.readers.results import ReadOptions, Result
from newsdesk.exchange.readers.streams import size_of
from newsdesk.exchange.readers.xml_files import Element, elements, find, find_all, text_at, texts_at

_OTHER_ITEMS = {
    "packageItem": "package",
    "planningItem": "event",
    "conceptItem": "event",
    "knowledgeItem": "vocabulary",
}
_OTHER_CLASSES = {"composite": "package"} | {
    name: name for name in ("picture", "graphic", "audio", "video", "animated", "interactive")
}


def read_newsml(content: IO[bytes], options: ReadOptions) -> Iterator[Result]:
    limits.check_size(size_of(content), limits.DOCUMENT_BYTES, "NewsML-G2")
    for item in elements(content, "newsItem", *_OTHER_ITEMS):
        yield item_result(item.sourceline, partial(_article, item))


def _article(item: Element) -> IncomingArticle | str:
    if other := _OTHER_ITEMS.get(item.tag.rpartition("}")[2]) or _OTHER_CLASSES.get(_code(item, "itemClass").lower()):
        return other
    nitf = find(item, "contentSet/inlineXML/nitf")
    subjects = (text_at(subject, "name") for subject in find_all(item, "contentMeta/subject"))
    provider = text_at(item, "itemMeta/provider/name", "itemMeta/provider@literal") or _code(item, "provider")
    dates = ("itemMeta/firstCreated", "contentMeta/contentCreated", "itemMeta/versionCreated")
    return IncomingArticle(
        title=_headline(item)
        or (nitf_title(nitf) if nitf is not None else "")
        or text_at(item, "contentSet/inlineXML/html/head/title", "itemMeta/title"),
        body=(nitf_body(nitf) if nitf is not None else _body(item)) or text_at(item, "contentMeta/description"),
        external_id=item.get("guid", ""),
        source=provider,
        published=first_date(*(text_at(item, path) for path in dates)),
        hints=(*subjects, *texts_at(item, "contentMeta/keyword")),
        wire_version=whole_number(item.get("version", 1)),
        updated=first_date(text_at(item, "itemMeta/versionCreated")),
        urgent=is_urgent(text_at(item, "contentMeta/urgency")),
        embargoed_until=_embargo(item),
        states_embargo=True,
        withdrawn=is_withdrawal(_code(item, "pubStatus")),
    )


def _code(item: Element, name: str) -> str:
    """A code without its scheme, whose prefix each provider chooses: "ninat:text" and "icls:text" are the same."""
    code = text_at(item, f"itemMeta/{name}@qcode", f"itemMeta/{name}@uri")
    return code.rpartition(":")[2].rpartition("/")[2]


def _headline(item: Element) -> str:
    def is_secondary(headline: Element) -> bool:
        return not headline.get("role", "main").lower().endswith(("main", ":headline"))

    headlines = sorted(find_all(item, "contentMeta/headline"), key=is_secondary)
    return next(filter(None, map(element_to_text, headlines)), "")


def _body(item: Element) -> str:
    for inline in find_all(item, "contentSet/inlineXML"):
        # Some providers escape their HTML instead of nesting it.
        if text := element_to_text(inline) if len(inline) else html_to_text(inline.text or ""):
            return text
    for inline in find_all(item, "contentSet/inlineData"):
        kind = inline.get("contenttype", "text/plain")
        if "base64" not in inline.get("encoding", "").lower() and (kind.startswith("text/") or "html" in kind):
            return html_to_text(inline.text or "") if "html" in kind else inline.text or ""
    return ""


def _embargo(item: Element) -> datetime | None:
    embargo = find(item, "itemMeta/embargoed")
    if embargo is None:
        return None
    # An empty element leaves the terms to an editorial note. Without a note it is only a template's leftover.
    return parse_date(embargo.text or "") or (UNTIL_FURTHER_NOTICE if text_at(item, "itemMeta/edNote") else None)

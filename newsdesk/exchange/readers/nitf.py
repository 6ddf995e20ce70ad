"""IPTC NITF, alone or inside a NewsML item."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.checks import is_urgent, is_withdrawal, item_result, whole_number
from newsdesk.exchange.readers.dates import UNTIL_FURTHER_NOTICE, first_date, parse_date
from newsdesk.exchange.readers.markup import element_to_text
from newsdesk.exchange.readers.results import ReadOptions, Result
from newsdesk.exchange.readers.streams import size_of
from newsdesk.exchange.readers.xml_files import Element, elements, find_all, text_at, texts_at


def read_nitf(content: IO[bytes], options: ReadOptions) -> Iterator[Result]:
    limits.check_size(size_of(content), limits.DOCUMENT_BYTES, "NITF")
    for nitf in elements(content, "nitf"):
        yield item_result(nitf.sourceline, partial(_article, nitf))
        # A document can also cancel an earlier one.
        earlier = text_at(nitf, "head/docdata@management-doc-idref")
        if earlier and is_withdrawal(text_at(nitf, "head/docdata@management-idref-status")):
            yield item_result(nitf.sourceline, partial(IncomingArticle, external_id=earlier, withdrawn=True))


def nitf_title(nitf: Element) -> str:
    # head/title is often a slug, so the headline comes first.
    return text_at(nitf, "body/body.head//hl1", "head/title")


def nitf_body(nitf: Element) -> str:
    parts = list(find_all(nitf, "body/body.content"))
    return "\n\n".join(filter(None, map(element_to_text, parts))) or text_at(nitf, "body/body.head/abstract")


def _article(nitf: Element) -> IncomingArticle:
    status = text_at(nitf, "head/docdata@management-status").lower()
    identifier, version = _identity(nitf)
    issued = first_date(text_at(nitf, "head/docdata/date.issue@norm"))
    release = parse_date(text_at(nitf, "head/docdata/date.release@norm"))
    if status == "embargoed":
        release = release or UNTIL_FURTHER_NOTICE
    elif is_withdrawal(status) or release == issued:
        release = None
    subjects = (f"head/tobject/tobject.subject@tobject.subject.{level}" for level in ("type", "matter", "detail"))
    return IncomingArticle(
        title=nitf_title(nitf),
        body=nitf_body(nitf),
        external_id=identifier,
        url=text_at(nitf, "head/pubdata@ex-ref"),
        source=text_at(
            nitf,
            "body/body.head/distributor",
            "head/docdata/doc.copyright@holder",
            "head/docdata/doc-id@regsrc",
            "head/docdata/del-list/from-src@src-name",
        ),
        published=issued
        or first_date(text_at(nitf, "head/pubdata@date.publication"), text_at(nitf, "//story.date@norm")),
        hints=tuple(tag for path in (*subjects, "head/docdata/key-list/keyword@key") for tag in texts_at(nitf, path)),
        wire_version=version,
        updated=issued,
        urgent=is_urgent(text_at(nitf, "head/docdata/urgency@ed-urg")),
        embargoed_until=release,
        states_embargo=True,
        withdrawn=is_withdrawal(status),
    )


def _identity(nitf: Element) -> tuple[str, int | None]:
    identifier = text_at(nitf, "head/docdata/doc-id@id-string")
    story = text_at(nitf, "head/docdata/du-key@key")
    version = whole_number(text_at(nitf, "head/docdata/du-key@version"))
    # Some agencies give each version its own id: the story's key and a suffix. For others the key names a series.
    if story and version is not None and identifier.startswith(story):
        return story, version
    return identifier, None

"""Parsing XML safely: no DTD is loaded, no entity is expanded and nothing is fetched."""

import json
from collections.abc import Iterator
from html.entities import html5
from typing import IO, TypeAlias

from lxml import etree

from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.results import UnreadableFile
from newsdesk.exchange.readers.streams import head_of

Element: TypeAlias = etree._Element

# XML forbids these, yet WordPress and older wire systems write them.
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r\x1b"))


def elements(content: IO[bytes], *names: str) -> Iterator[Element]:
    """Each complete element with one of these names, in any namespace. Its memory is freed when the next is read."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for block in _blocks(content):
            parser.feed(block)
            for _, element in parser.read_events():
                _spell_out_entities(element)
                yield element
                element.clear()
        parser.close()
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise UnreadableFile(f"The XML is nested over {limits.NESTING} levels deep, which is the limit.") from None
        raise UnreadableFile(_explained(parser, error)) from None


def find(element: Element, path: str) -> Element | None:
    return next(find_all(element, path), None)


def find_all(element: Element, path: str) -> Iterator[Element]:
    """The elements at a path such as "head/title" or "//p", in any namespace."""
    steps = "/".join(step and f"{{*}}{step}" for step in path.split("/"))
    return element.iterfind(f".{steps}" if path.startswith("/") else steps)


def text_at(element: Element, *paths: str) -> str:
    """The first text that is not empty. A path may end in an attribute, as in "doc-id@id-string"."""
    return next((text for path in paths for text in texts_at(element, path)), "")


def texts_at(element: Element, path: str) -> list[str]:
    path, _, attribute = path.partition("@")
    found = (node.get(attribute, "") if attribute else "".join(node.itertext()) for node in find_all(element, path))
    return [text.strip() for text in found if text.strip()]


def _explained(parser: etree.XMLPullParser, error: etree.XMLSyntaxError) -> str:
    first = next(iter(parser.feed_error_log.filter_from_fatals()), None)
    if first is None:
        return f"The XML is damaged or cut short: {error.msg}."
    where = f"line {first.line}, character {first.column}"
    if "entity" in first.message.lower():
        return f"The XML has an “&” at {where} that it does not allow. Write it as “&amp;”."
    return f"The XML is damaged or cut short at {where}: {first.message.strip().rstrip('.')}."


def _blocks(content: IO[bytes]) -> Iterator[bytes]:
    is_wide = not json.detect_encoding(head_of(content, 4)).startswith("utf-8")
    block = content.read(65_536)
    if not is_wide:
        # Plugins print empty lines ahead of the declaration.
        block = block.removeprefix(b"\xef\xbb\xbf").lstrip()
    while block:
        yield block if is_wide else block.translate(None, _CONTROL_BYTES)
        block = content.read(65_536)


def _spell_out_entities(element: Element) -> None:
    """Names such as &eacute;, which the unread DTD defines, become their characters. Other entities are dropped."""
    for entity in list(element.iter(etree.Entity)):
        entity.tail = html5.get(f"{entity.name};", "") + (entity.tail or "")
    etree.strip_elements(element, etree.Entity, with_tail=False)

"""OPML, the list of feeds that feed readers export."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO

from lxml import etree

from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers import UnreadableFile
from newsdesk.exchange.readers.limits import MB
from newsdesk.exchange.readers.streams import encoding_of, size_of

MAX_BYTES = 5 * MB


@dataclass(frozen=True, slots=True)
class Listed:
    url: str
    name: str = ""


class _Outlines:
    """A target for lxml's HTML parser, which forgives the bare `&` that many exports have, and knows no entities."""

    def __init__(self) -> None:
        self.found: list[Listed] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "outline" and (url := attributes.get("xmlurl", "").strip()):
            self.found.append(Listed(url, attributes.get("title") or attributes.get("text") or ""))

    def close(self) -> list[Listed]:
        return self.found


def read_opml(stream: IO[bytes]) -> list[Listed]:
    """The feeds in the file, whatever folders they are in."""
    if size_of(stream) > MAX_BYTES:
        raise Refusal(f"The file is over {MAX_BYTES // MB} MB, the limit for a list of feeds.")
    try:
        encoding = encoding_of(stream)
    except UnreadableFile:
        raise Refusal("The file is not text, so it cannot be OPML.") from None
    stream.seek(0)
    parser = etree.HTMLParser(target=_Outlines(), encoding="utf-8", huge_tree=True)
    parser.feed(stream.read().decode(encoding, errors="replace").replace("\0", "").encode() or b" ")
    if not (listed := parser.close()):
        raise Refusal("The file lists no feeds. Choose the OPML file that your feed reader exports.")
    return listed

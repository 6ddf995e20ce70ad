"""HTML, and the XML that agencies write stories in, as plain paragraphs."""

import re
from html import unescape

from lxml import etree

from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.results import BadValue

_PARAGRAPHS = frozenset(
    {"address", "article", "aside", "block", "blockquote", "bq", "caption", "dd", "details", "div", "dl", "dt"}
    | {"figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hl1", "hl2", "hr", "li"}
    | {"main", "media-caption", "ol", "p", "pre", "section", "summary", "table", "ul"}
)
_LINES = frozenset({"br", "tr"})
_CELLS = frozenset({"td", "th"})
_NOT_TEXT = frozenset(
    {"iframe", "media-metadata", "media-object", "nav", "noscript", "object", "script", "select", "style", "svg"}
    | {"template", "title"}
)
_BLANK_LINES = re.compile(r"\n{3,}")
# A lone word in capitals, such as the stock symbol <CSN>, is no sign of markup.
_TAG = re.compile(r"<(?:[a-z/!?]|(?i:br|p|hr|li)\b|\w+\s+\w+=)")


class _Paragraphs:
    """A target for lxml's parsers. It builds no tree, whose depth libxml2 would cut off without a word."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.depth = 0
        self.hidden = 0
        self.preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        self._mark(tag, 1)

    def end(self, tag: str) -> None:
        self._mark(tag, -1)

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pieces.append(text if self.preformatted else text.replace("\n", " "))

    def close(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self.pieces).split("\n"))
        return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()

    def _mark(self, tag: str, step: int) -> None:
        self.depth += step
        if self.depth > limits.HTML_NESTING:
            raise BadValue(f"The HTML is nested over {limits.HTML_NESTING:,} levels deep, which is the limit.")
        name = tag.rpartition("}")[2].rpartition(":")[2]
        if name in _PARAGRAPHS:
            self.pieces.append("\n\n")
            self.preformatted += step * (name == "pre")
        elif name in _NOT_TEXT:
            self.hidden += step
        elif step > 0 and name in _LINES:
            self.pieces.append("\n")
        elif name in _CELLS:
            self.pieces.append(" ")


def html_to_text(html: str) -> str:
    """The readable text, with an empty line between paragraphs. Raises `BadValue` if it is nested too deeply."""
    # Many feeds put plain text where HTML belongs.
    if not _TAG.search(html):
        return "\n\n".join(filter(None, (" ".join(unescape(part).split()) for part in re.split(r"\n\s*\n", html))))
    parser = etree.HTMLParser(target=_Paragraphs(), encoding="utf-8", huge_tree=True)
    # In pieces, so that the parser stops soon after a refusal.
    for start in range(0, len(html), 20_000):
        parser.feed(html[start : start + 20_000].replace("\0", "").encode(errors="replace"))
    return parser.close()


def element_to_text(element: etree._Element) -> str:
    """The same for XHTML or NITF that is already parsed."""
    paragraphs = _Paragraphs()
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if event == "end":
            if isinstance(node.tag, str):
                paragraphs.end(node.tag)
            if node is not element:
                paragraphs.data(node.tail or "")
        elif isinstance(node.tag, str):
            paragraphs.start(node.tag, None)
            paragraphs.data(node.text or "")
    return paragraphs.close()

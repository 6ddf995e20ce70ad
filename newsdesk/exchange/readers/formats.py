"""Recognises a file's format by its content, and hands it to that format's reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import IO

from newsdesk.articles.incoming import CategoryPath
from newsdesk.exchange.readers.results import ReadOptions, Result, UnreadableFile, quoted
from newsdesk.exchange.readers.spreadsheets import Column, spreadsheet_columns
from newsdesk.exchange.readers.streams import head_of, opening_text, unpacked
from newsdesk.exchange.readers.tables import is_workbook


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    # Named, not imported, so that a format's libraries load only when it is met.
    module: str
    reader: str


SPREADSHEET = Format("Spreadsheet", "spreadsheets", "read_spreadsheet")
JSON = Format("JSON", "json_files", "read_json")
FEED = Format("RSS or Atom feed", "feeds", "read_feed")
WORDPRESS = Format("WordPress export", "wordpress", "read_wordpress")
NEWSML = Format("NewsML-G2", "newsml", "read_newsml")
NITF = Format("NITF", "nitf", "read_nitf")

_XML_ROOTS = {"rss": FEED, "feed": FEED, "rdf": FEED, "entry": FEED, "nitf": NITF} | dict.fromkeys(
    ("newsmessage", "newsitem", "packageitem", "planningitem", "conceptitem"), NEWSML
)
_REFUSED_ROOTS = {
    "newsml": "The file is NewsML 1, which Newsdesk does not read. Ask the agency for NewsML-G2, NITF or ninjs.",
    "opml": "The file is OPML, a list of feeds. Import it on the Sources page.",
    "html": "This is a web page, not a feed or a file of articles.",
    "knowledgeitem": "The file is a vocabulary, not articles. Import it as categories.",
}
_FIRST_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]{1,50}:)?([A-Za-z_][\w.-]*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class FileOutline:
    format: str
    # Only a spreadsheet has these.
    columns: tuple[Column, ...]


def read_articles(stream: IO[bytes], options: ReadOptions | None = None) -> Iterator[Result]:
    """Everything in the file, in order. `UnreadableFile` can come at any point, as when a file is cut short."""
    with unpacked(stream) as content:
        found = _recognise(content)
        reader = getattr(import_module(f"{__package__}.{found.module}"), found.reader)
        yield from reader(content, options or ReadOptions())


def outline(stream: IO[bytes], options: ReadOptions | None = None) -> FileOutline:
    with unpacked(stream) as content:
        found = _recognise(content)
        columns = spreadsheet_columns(content, options or ReadOptions()) if found is SPREADSHEET else ()
        return FileOutline(found.name, columns)


def declared_categories(stream: IO[bytes]) -> tuple[CategoryPath, ...]:
    """The tree that a file carries apart from its articles, as a WordPress export does."""
    with unpacked(stream) as content:
        if _recognise(content) is not WORDPRESS:
            return ()
        from newsdesk.exchange.readers.wordpress import wordpress_categories

        return wordpress_categories(content)


def _recognise(content: IO[bytes]) -> Format:
    head = head_of(content, 8)
    if is_workbook(head):
        return SPREADSHEET
    if head.startswith(b"%PDF"):
        raise UnreadableFile("The file is a PDF, which Newsdesk does not read.")
    text = opening_text(content)
    if re.match(r'\{|\[\s*([\[\]{"\d]|$)', text):
        return JSON
    if text.startswith("<"):
        return _xml_format(text)
    # JSON Lines under a comment or a damaged first line.
    return JSON if re.match(r'[^\n]*\n\s*\{"[^"\n]+":', text) else SPREADSHEET


def _xml_format(text: str) -> Format:
    root = next((match[1] for match in _FIRST_TAG.finditer(text) if match[1]), "")
    if refusal := _REFUSED_ROOTS.get(root.lower()):
        raise UnreadableFile(refusal)
    if root == "rss" and re.search(r"""xmlns:\w+=["']https?://wordpress\.org/export/""", text):
        return WORDPRESS
    if found := _XML_ROOTS.get(root.lower()):
        return found
    # PHP prints its warnings ahead of the feed.
    if root in ("br", "b") and re.search(r"<(rss|feed)\s", text):
        return FEED
    raise UnreadableFile(f"The file is XML that starts with {quoted(root)}, not a feed, NewsML-G2, NITF or WordPress.")

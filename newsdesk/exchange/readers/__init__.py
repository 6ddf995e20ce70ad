"""Reads articles from every supported format."""

from newsdesk.exchange.readers.formats import FileOutline, declared_categories, outline, read_articles
from newsdesk.exchange.readers.results import (
    AmbiguousDates,
    BadRow,
    BadValue,
    ReadOptions,
    Result,
    Row,
    Skipped,
    TooMuch,
    UnreadableFile,
)

__all__ = [
    "AmbiguousDates",
    "BadRow",
    "BadValue",
    "FileOutline",
    "ReadOptions",
    "Result",
    "Row",
    "Skipped",
    "TooMuch",
    "UnreadableFile",
    "declared_categories",
    "outline",
    "read_articles",
]

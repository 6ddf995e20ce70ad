"""What readers are told, what they yield and what they raise."""

from collections.abc import Mapping
from dataclasses import dataclass

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.core.errors import Refusal


@dataclass(frozen=True, slots=True)
class ReadOptions:
    # Whether 01/02/2026 is in February. None lets the file's other dates decide.
    day_first: bool | None = None
    # A spreadsheet's heading -> the field that it fills ("" for none). Other headings go by their names.
    columns: Mapping[str, str] | None = None
    # For a fetched feed: where it came from, for relative links, and its Content-Type header, for the charset.
    base_url: str = ""
    content_type: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    """An article. `line` is its line or sheet row; in feeds and JSON documents, its place among the items."""

    line: int
    article: IncomingArticle


@dataclass(frozen=True, slots=True)
class BadRow:
    """Something meant as an article that cannot be used. `values` are its headings and cells, to hand back."""

    line: int
    reason: str
    values: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that is no article. `what` is a noun to count by: "picture", "draft", "empty item"."""

    line: int
    what: str


Result = Row | BadRow | Skipped


class UnreadableFile(Refusal):
    """The file as a whole cannot be read. The message is a sentence for the person who brought it."""


class TooMuch(UnreadableFile):
    """It is past a limit of size."""


class AmbiguousDates(UnreadableFile):
    """Nothing in the file tells whether its dates start with the day or the month."""

    def __init__(self, line: int, example: str) -> None:
        super().__init__(f"The date “{example}” on line {line} could start with the day or with the month.")
        self.line = line
        self.example = example


class BadValue(ValueError):
    """One article cannot be used. The message is a sentence that says why."""


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = str(value).encode(errors="replace").decode().replace("\0", "")
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"

"""What every reader yields and intake accepts, whatever the format."""

from dataclasses import dataclass
from datetime import datetime

CategoryPath = tuple[str, ...]
"""A category as a file names it: `("Energy", "crude")`, or `("crude",)` for a bare name."""


@dataclass(frozen=True, slots=True)
class IncomingArticle:
    """One article on its way in. Text is plain; a date without a zone is read in the desk's."""

    title: str = ""
    body: str = ""
    external_id: str = ""
    url: str = ""
    source: str = ""
    published: datetime | None = None
    kind: str = "news"
    # People's labels from an archive, primary first. They train.
    categories: tuple[CategoryPath, ...] = ()
    # Tags on feed, wire and API items. They are only shown to the editor.
    hints: tuple[str, ...] = ()
    wire_version: int | None = None
    updated: datetime | None = None
    urgent: bool = False
    embargoed_until: datetime | None = None
    # Whether no embargo here means that there is none. A correction that leaves the field out must not end one.
    states_embargo: bool = False
    # A withdrawal may be a bare notice: an id and no text.
    withdrawn: bool = False
    # Only our own exports carry these two.
    key: str = ""
    status: str = ""

"""Choosing among a vocabulary's languages."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

Text = TypeVar("Text")

# IPTC's spreadsheet tags these by country, and Norwegian by its written standard.
_OTHER_TAGS = {"da": "dk", "sv": "se", "nb": "no"}


class Languages:
    """The languages that a file's names come in, and the order in which to try them."""

    def __init__(self, tags: Iterable[str], wanted: str) -> None:
        found = [tag for tag, _ in Counter(tags).most_common()]
        self.offered = tuple(sorted(filter(None, found)))
        self._wanted = wanted.lower().replace("_", "-")
        self._order = sorted(found, key=self._distance)
        self.chosen = self._order[0] if found else ""

    def pick(self, texts: Mapping[str, Text]) -> Text | None:
        return next((texts[tag] for tag in (*self._order, *texts) if texts.get(tag)), None)

    def _distance(self, tag: str) -> int:
        family, wanted_family = tag.lower().partition("-")[0], self._wanted.partition("-")[0]
        closeness = (
            tag.lower() == self._wanted,
            family == wanted_family,
            family == _OTHER_TAGS.get(wanted_family),
            tag == "",
            family == "en",
            True,
        )
        return closeness.index(True)

"""What callers hand to the library."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

Progress = Callable[[float, str], None]
"""Told the share that is done and what is happening. If it raises, the work stops."""
Report = Callable[[float], None]
"""Told the share of one stage that is done."""


@dataclass(frozen=True, slots=True)
class Document:
    title: str = ""
    body: str = ""
    source: str = ""
    published: datetime | None = None


@dataclass(frozen=True, slots=True)
class Category:
    key: str
    name: str
    parent: str | None = None


@dataclass(frozen=True, slots=True)
class Example:
    """A document as people filed it.

    `unknown` categories count neither for nor against, unless the example is filed under them; so many examples can
    share one set. Examples that share a `group`, such as duplicates, stay on one side of every split.
    """

    document: Document
    categories: frozenset[str]
    unknown: frozenset[str] = frozenset()
    weight: float = 1.0
    group: str | None = None


@dataclass(frozen=True, slots=True)
class Overrides:
    """Today's category tree, described to a model that was trained on an older one."""

    thresholds: Mapping[str, float] = field(default_factory=dict)
    excluded: frozenset[str] = frozenset()
    merged: Mapping[str, str] = field(default_factory=dict)
    parents: Mapping[str, str | None] = field(default_factory=dict)

    def answers_as(self, key: str) -> str | None:
        """The category that `key` stands for today, or None if it may not be suggested."""
        seen = {key}
        while key in self.merged and self.merged[key] not in seen:
            key = self.merged[key]
            seen.add(key)
        return None if key in self.excluded else key


NO_OVERRIDES = Overrides()

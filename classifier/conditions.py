"""The three kinds of condition that a rule is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from classifier.settings import PLACES, Where


@dataclass(frozen=True, slots=True)
class WordCondition:
    """Whether the forms of `word` occur `at_least` so often in `where`."""

    word: str
    where: Where = "text"
    at_least: int = 1
    present: bool = True
    found: str = ""
    """The article's own spelling, when the word is present."""

    def to_dict(self, names: Mapping[str, str] | None = None) -> dict[str, Any]:
        values = {
            "kind": "word",
            "word": self.word,
            "where": self.where,
            "at_least": self.at_least,
            "present": self.present,
        }
        if self.found:
            values["found"] = self.found
        return values

    def implies(self, other: "Condition") -> bool:
        if not isinstance(other, WordCondition) or (other.word, other.present) != (self.word, self.present):
            return False
        narrow, wide = (self, other) if self.present else (other, self)
        return PLACES.index(narrow.where) <= PLACES.index(wide.where) and narrow.at_least >= wide.at_least


@dataclass(frozen=True, slots=True)
class SourceCondition:
    """Whether the article comes from `source` or, where a tree groups like sources, one of the `others`."""

    source: str
    present: bool = True
    others: tuple[str, ...] = ()

    def to_dict(self, names: Mapping[str, str] | None = None) -> dict[str, Any]:
        values = {"kind": "source", "source": self.source, "present": self.present}
        return values | {"others": list(self.others)} if self.others else values

    def implies(self, other: "Condition") -> bool:
        if not isinstance(other, SourceCondition) or other.present != self.present:
            return False
        narrow, wide = (self, other) if self.present else (other, self)
        return {narrow.source, *narrow.others} <= {wide.source, *wide.others}


@dataclass(frozen=True, slots=True)
class CategoryCondition:
    """Whether another category is among the article's suggestions."""

    category: str
    present: bool = True

    def to_dict(self, names: Mapping[str, str] | None = None) -> dict[str, Any]:
        category = names.get(self.category, self.category) if names else self.category
        return {"kind": "category", "category": category, "present": self.present}

    def implies(self, other: "Condition") -> bool:
        return self == other


Condition = WordCondition | SourceCondition | CategoryCondition


def condition_from_dict(values: Mapping[str, Any]) -> Condition:
    if values["kind"] == "word":
        return WordCondition(
            values["word"], values["where"], values["at_least"], values["present"], values.get("found", "")
        )
    if values["kind"] == "source":
        return SourceCondition(values["source"], values["present"], tuple(values.get("others", ())))
    return CategoryCondition(values["category"], values["present"])


def with_condition(conditions: Sequence[Condition], added: Condition) -> tuple[Condition, ...]:
    """The conditions and one more, leaving out any that another implies."""
    if any(earlier.implies(added) for earlier in conditions):
        return tuple(conditions)
    return (*(earlier for earlier in conditions if not added.implies(earlier)), added)

"""A rule as editors read it, and a category's tree of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from classifier import sentences
from classifier.conditions import Condition, WordCondition, condition_from_dict

FEW_EXAMPLES = 10


@dataclass(frozen=True, slots=True)
class Rule:
    """Conditions that all hold for an article, and how often editors chose the category when they did."""

    conditions: tuple[Condition, ...]
    supports: bool
    """Whether something present in the article makes the category likely; if not, the wording alone speaks."""
    matched: int
    confirmed: int

    def text(self, names: Mapping[str, str]) -> str:
        return sentences.in_full(self.conditions, names)

    def summary(self, names: Mapping[str, str]) -> str:
        """One line, with runs of absent words folded into a count."""
        return sentences.in_one_line(self.conditions, names)

    @property
    def written_by_desk(self) -> bool:
        """Whether this comes from a category's keywords. A learned rule never supports without a record."""
        return self.supports and not self.matched

    @property
    def record(self) -> str:
        if self.written_by_desk:
            return "A rule written by the desk, with no record yet"
        if not self.matched:
            return "Such articles are too rare to have a record"
        articles = "article" if self.matched == 1 else "articles"
        sentence = f"Editors chose this for {self.confirmed:,} of {self.matched:,} such {articles}"
        return f"{sentence} (few examples)" if self.matched < FEW_EXAMPLES else sentence

    @property
    def words(self) -> tuple[str, ...]:
        """The words that the article mentions, for highlighting."""
        return tuple(c.found or c.word for c in self.conditions if isinstance(c, WordCondition) and c.present)

    def to_dict(self, names: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Plain data holding category keys; given `names`, it holds those and the rule's `text`."""
        values = {
            "supports": self.supports,
            "matched": self.matched,
            "confirmed": self.confirmed,
            "conditions": [condition.to_dict(names) for condition in self.conditions],
        }
        return values if names is None else {"text": self.text(names), **values}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        conditions = tuple(map(condition_from_dict, values["conditions"]))
        return cls(conditions, values["supports"], values["matched"], values["confirmed"])


@dataclass(frozen=True, slots=True)
class TreeNode:
    """A node of a category's tree. Articles for which `question` holds go to `yes`; a leaf has no question."""

    rule: Rule
    question: Condition | None = None
    yes: "TreeNode | None" = None
    no: "TreeNode | None" = None

    def leaves(self) -> list["TreeNode"]:
        found, waiting = [], [self]
        while waiting:
            node = waiting.pop()
            if node.yes and node.no:
                waiting += node.no, node.yes
            else:
                found.append(node)
        return found

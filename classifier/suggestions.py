"""What a model says about a document."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from classifier.rules import Rule


@dataclass(frozen=True, slots=True)
class Suggestion:
    category: str
    confidence: float
    words: tuple[str, ...]
    """The words that counted most for the category, as the article spells them."""
    rule: Rule
    best_guess: bool = False
    """Whether this is suggested only because nothing passed the threshold."""

    def to_dict(self, names: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Plain data holding category keys; given `names`, it holds those and the rule's `text`."""
        return {
            "category": names.get(self.category, self.category) if names else self.category,
            "confidence": self.confidence,
            "words": list(self.words),
            "rule": self.rule.to_dict(names),
            "best_guess": self.best_guess,
        }

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        rule, best_guess = Rule.from_dict(values["rule"]), values.get("best_guess", False)
        return cls(values["category"], values["confidence"], tuple(values["words"]), rule, best_guess)


@dataclass(frozen=True, slots=True)
class Prediction:
    suggestions: tuple[Suggestion, ...]
    alternatives: tuple[Suggestion, ...]
    certainty: float
    """The estimated chance that the suggested set is exactly right."""

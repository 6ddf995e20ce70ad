"""The classifier's settings. The defaults suit every corpus that we have measured."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, Self, get_args, get_origin

from classifier.errors import InvalidSettings

Where = Literal["title", "lead", "text"]
PLACES: tuple[Where, ...] = get_args(Where)

_BETAS = {"balanced": 1.0, "miss_less": 2.0, "fewer_wrong": 0.5}
_RANGES = {
    "title_weight": (0.01, 100),
    "lead_weight": (0.01, 100),
    "min_documents": (1, 1000),
    "cost": (0.001, 1000),
    "recency": (0, 10),
    "source_smoothing": (0, 10_000),
    "tree_features": (1, 5000),
    "tree_leaves": (2, 1024),
    "leaf_size": (1, 1000),
    "tree_balance": (0, 1),
    "chain_inputs": (0, 10_000),
    "folds": (2, 20),
}


@dataclass(frozen=True, slots=True)
class Settings:
    language: str = "en"
    """An ISO 639 code. Languages outside `LANGUAGES` work unstemmed."""
    rules_only: bool = False
    preference: Literal["balanced", "miss_less", "fewer_wrong"] = "balanced"
    blocklist: tuple[str, ...] = ()
    """Words that no rule or score may use, in any of their forms."""

    stemmer: Literal["snowball", "porter", "none"] = "snowball"
    text: Where = "text"
    """How much of each article is read."""
    phrases: bool = True
    """Whether two-word phrases count as words."""
    min_documents: int = 2
    title_weight: float = 4.0
    lead_weight: float = 2.0
    cost: float = 0.3
    """The SVM's C: higher fits the examples more closely."""
    recency: float = 0.0
    """How often an example's weight halves between the newest example and the oldest."""
    source: Literal["none", "name", "smoothed"] = "smoothed"
    source_smoothing: float = 10.0
    category_names: bool = True
    """Whether a category's name in the article counts as evidence."""

    tree_features: int = 120
    tree_leaves: int = 32
    leaf_size: int = 3
    tree_criterion: Literal["entropy", "gini"] = "entropy"
    tree_balance: float = 0.25
    """Positives are weighted by the imbalance to this power: 0 is unweighted, 1 is fully balanced."""
    chain_inputs: int = 5
    """How many earlier links a tree may consult; 0 makes the links independent."""

    best_guess: bool = True
    folds: int = 3

    def __post_init__(self) -> None:
        if isinstance(self.blocklist, list | set | frozenset):
            object.__setattr__(self, "blocklist", tuple(sorted(self.blocklist, key=str)))
        for setting in fields(self):
            if expected := _expected(setting.name, setting.type, getattr(self, setting.name)):
                raise InvalidSettings(
                    f"The setting “{setting.name}” must be {expected}, not {getattr(self, setting.name)!r}."
                )
        if self.stemmer == "porter" and self.language != "en":
            raise InvalidSettings("The Porter stemmer is for English only.")

    @property
    def beta(self) -> float:
        """How many times as much as precision recall matters."""
        return _BETAS[self.preference]

    def place(self, number: int) -> Where:
        """What a count in `PLACES[number]` really covers, given how much of each article is read."""
        return PLACES[min(number, PLACES.index(self.text))]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"blocklist": list(self.blocklist)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        if unknown := set(values) - {setting.name for setting in fields(cls)}:
            raise InvalidSettings(f"There is no setting called “{min(unknown)}”.")
        return cls(**values)


def _expected(name: str, kind: Any, value: Any) -> str | None:
    """What the setting should have been, or None if the value is fine."""
    if name == "language":
        fine = isinstance(value, str) and re.fullmatch("[a-z]{2,3}", value) is not None
        expected = "a language code such as “en” or “de”"
    elif name == "blocklist":
        fine = isinstance(value, tuple) and all(isinstance(word, str) for word in value)
        expected = "a list of words"
    elif get_origin(kind) is Literal:
        fine, expected = value in get_args(kind), "one of " + ", ".join(get_args(kind))
    elif kind is bool:
        fine, expected = isinstance(value, bool), "true or false"
    else:
        low, high = _RANGES[name]
        fine = isinstance(value, kind | int) and not isinstance(value, bool) and low <= value <= high
        expected = f"a {'whole ' if kind is int else ''}number from {low} to {high}"
    return None if fine else expected


DEFAULTS = Settings()

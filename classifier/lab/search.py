"""A search over the classifier's settings, one step at a time from those in force."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from classifier.dataset import Dataset
from classifier.settings import PLACES, Settings

SMALLEST_STEP = 0.001
_WORDS = {"text": "all of it", "lead": "title and lead", "name": "by name"}


@dataclass(frozen=True, slots=True)
class Knob:
    label: str
    values: tuple[Any, ...]
    applies: Callable[[Settings], bool] = lambda settings: True

    def neighbours(self, value: Any) -> list[Any]:
        """The next number down and up, or every other choice."""
        if isinstance(value, str | bool):
            return [other for other in self.values if other != value]
        return [v for v in self.values if v < value][-1:] + [v for v in self.values if v > value][:1]


def _wording(settings: Settings) -> bool:
    return not settings.rules_only


# The likeliest gains come first. What an admin has decided, such as the blocklist or rules-only mode, is not here.
KNOBS = {
    "recency": Knob("Preference for recent articles", (0, 1, 2, 4)),
    "cost": Knob("Closeness of the wording’s fit", (0.05, 0.12, 0.3, 0.75, 2), _wording),
    "title_weight": Knob("Weight of the title", (1, 2, 4, 8, 16), _wording),
    "lead_weight": Knob("Weight of the lead", (1, 2, 4), _wording),
    "text": Knob("How much of an article is read", ("text", "lead")),
    "phrases": Knob("Two-word phrases", (True, False)),
    "tree_features": Knob("Words that a tree chooses from", (40, 80, 120, 240, 480)),
    "tree_leaves": Knob("Rules for each category", (16, 32, 64, 128)),
    "chain_inputs": Knob("Related categories", (0, 5, 10, 20)),
    "source": Knob("The article’s source", ("smoothed", "name", "none")),
    "min_documents": Knob("Articles that a word must occur in", (1, 2, 4, 8)),
    "tree_balance": Knob("Balancing of rare categories in trees", (0, 0.25, 0.5, 0.75, 1)),
    "leaf_size": Knob("Articles in the smallest leaf", (1, 3, 6, 12)),
    "tree_criterion": Knob("How a tree splits", ("entropy", "gini")),
    "source_smoothing": Knob("Smoothing of small sources", (2, 10, 50), lambda settings: settings.source != "none"),
    "category_names": Knob("Category names are clues", (True, False), _wording),
}


def climb(start: Settings, score: Callable[[Settings], float], fixed: frozenset[str]) -> Iterator[Settings]:
    """Yields each improvement, until no neighbour is better. `score` should remember its answers."""
    best, improved = start, True
    while improved:
        improved = False
        for name, knob in KNOBS.items():
            waiting = knob.neighbours(getattr(best, name)) if name not in fixed and knob.applies(best) else []
            while waiting:
                candidate = replace(best, **{name: waiting.pop()})
                if score(candidate) >= score(best) + SMALLEST_STEP:
                    best, improved, waiting = candidate, True, knob.neighbours(getattr(candidate, name))
                    yield best


def changes(before: Settings, after: Settings) -> dict[str, Any]:
    return {name: getattr(after, name) for name in KNOBS if getattr(after, name) != getattr(before, name)}


def written(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return _WORDS.get(value, value) if isinstance(value, str) else f"{value:g}"


def as_read(dataset: Dataset, settings: Settings) -> Dataset:
    """What these settings would have counted, given a dataset that was read in full and with phrases."""
    counts, lexicon = dataset.counts, dataset.lexicon
    if not settings.phrases:
        words = np.flatnonzero([" " not in term for term in lexicon.terms])
        counts, lexicon = counts.keep(words), lexicon.keep(words)
    if settings.text != "text":
        mentions = np.minimum(counts.mentions, counts.mentions[PLACES.index(settings.text)])
        cells = np.flatnonzero(mentions[-1])
        starts = np.searchsorted(cells, counts.starts).astype(np.int32)
        counts = replace(counts, starts=starts, terms=counts.terms[cells], mentions=mentions[:, cells])
    return replace(dataset, counts=counts, lexicon=lexicon)

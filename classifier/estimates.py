"""Accuracy figures."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True, slots=True)
class Measures:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Tally:
    """Suggestions that were right and wrong, and true categories that were missed."""

    right: int
    wrong: int
    missed: int

    @property
    def examples(self) -> int:
        return self.right + self.missed

    @property
    def precision(self) -> float:
        return self.right / max(1, self.right + self.wrong)

    @property
    def recall(self) -> float:
        return self.right / max(1, self.examples)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, 2 * self.right + self.wrong + self.missed)


@dataclass(frozen=True, slots=True)
class Scores:
    articles: int
    exactly_right: int
    categories: Mapping[str, Tally]

    @property
    def exact(self) -> float:
        """The share of articles whose suggestions needed no correction."""
        return self.exactly_right / max(1, self.articles)

    @property
    def micro(self) -> Measures:
        tallies = self.categories.values()
        total = Tally(sum(t.right for t in tallies), sum(t.wrong for t in tallies), sum(t.missed for t in tallies))
        return Measures(total.precision, total.recall, total.f1)

    @property
    def macro(self) -> Measures:
        """Means over the categories that some article truly has."""
        used = [tally for tally in self.categories.values() if tally.examples] or [Tally(0, 0, 0)]
        return Measures(fmean(t.precision for t in used), fmean(t.recall for t in used), fmean(t.f1 for t in used))


@dataclass(frozen=True, slots=True)
class Estimate(Scores):
    """How a model does on its own examples, each judged by links that were fitted without it."""

    rules_only_f1: float
    """The micro-F1 of the rules alone."""


def score(truth: Iterable[Set[str]], suggested: Iterable[Set[str]]) -> Scores:
    """Compare each article's true categories with its suggested ones."""
    right: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    missed: Counter[str] = Counter()
    exact = []
    for true_keys, suggested_keys in zip(truth, suggested, strict=True):
        right.update(true_keys & suggested_keys)
        wrong.update(suggested_keys - true_keys)
        missed.update(true_keys - suggested_keys)
        exact.append(true_keys == suggested_keys)
    tallies = {key: Tally(right[key], wrong[key], missed[key]) for key in sorted({*right, *wrong, *missed})}
    return Scores(len(exact), sum(exact), tallies)

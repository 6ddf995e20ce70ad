"""A trained model: suggests, explains, and is saved and loaded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifier import storage
from classifier.counting import Reader
from classifier.counts import Lexicon
from classifier.dataset import Dataset, key_sets
from classifier.estimates import Estimate, Tally
from classifier.forest import Forest
from classifier.hints import Hints
from classifier.inputs import NO_OVERRIDES, Category, Document, Overrides
from classifier.links import Judgement, Links, Scoring
from classifier.logistic import sigmoid
from classifier.reasons import Reasons
from classifier.rulebook import Rulebook
from classifier.rules import Rule, TreeNode
from classifier.settings import Settings
from classifier.sources import SourceNumbers, SourceRates
from classifier.suggestions import Prediction, Suggestion
from classifier.verdicts import Answers
from classifier.word_rules import WordRules
from classifier.wording import Wording

ALTERNATIVES = 5
BATCH = 1000
_STORED = (Category, Estimate, Forest, Hints, Lexicon, Links, Scoring, Settings, SourceRates, Tally, Wording, WordRules)


@dataclass(frozen=True)
class OutOfFold:
    """Each example's confidences, from links that were fitted without it. Rows follow the examples' order."""

    keys: tuple[str, ...]
    confidences: NDArray
    """Examples x `keys`."""
    suggested: NDArray

    def column(self, key: str) -> NDArray:
        """Every example's confidence in one category."""
        return self.confidences[:, self.keys.index(key)] if key in self.keys else np.zeros(len(self.confidences))

    def suggested_keys(self) -> list[frozenset[str]]:
        return key_sets(self.suggested, [Category(key, key) for key in self.keys])

    def confidence(self, example: int, key: str) -> float:
        return float(self.column(key)[example])


class Model:
    """Safe to share between threads."""

    def __init__(
        self, links: Links, categories: Sequence[Category], estimate: Estimate, out_of_fold: OutOfFold | None = None
    ) -> None:
        self.links, self.categories, self.estimate = links, tuple(categories), estimate
        self.settings, self.threshold = links.settings, links.threshold
        self.out_of_fold = out_of_fold
        """Only on a model that was just trained."""
        self._rulebook = Rulebook(links)
        self._source_numbers = SourceNumbers(links.source_rates.names)
        self._link_numbers = {category.key: link for link, category in enumerate(links.categories)}

    def suggest(self, documents: Iterable[Document], overrides: Overrides = NO_OVERRIDES) -> list[Prediction]:
        answers, waiting = self._answers(overrides), iter(documents)
        predictions: list[Prediction] = []
        while batch := list(islice(waiting, BATCH)):
            predictions += self._predictions(batch, answers, overrides)
        return predictions

    def explain(self, document: Document, key: str, overrides: Overrides = NO_OVERRIDES) -> Suggestion | None:
        """Why a category is or is not suggested; None if it is excluded or the model has no examples of it."""
        answers, key_today = self._answers(overrides), overrides.answers_as(key)
        asked = np.flatnonzero([answer == key_today for answer in answers.keys])
        if key_today is None or not len(asked):
            return None
        judgement, reasons = self._judge([document], answers, overrides, asked)
        best, ranking = judgement.asked[0].argmax(), judgement.ranking
        [(rule, words)] = reasons.give(np.zeros(1, int), asked[[best]])
        guessed = ranking.guessed[0] and asked[best] in ranking.links[ranking.suggested]
        return Suggestion(key_today, _rounded(judgement.asked[0])[best], words, rule, bool(guessed))

    def suggested_keys(self, dataset: Dataset) -> list[frozenset[str]]:
        """The suggestions alone, for examples that were already read with the same text settings."""
        counts = dataset.counts.renumbered(dataset.lexicon, self.links.lexicon)
        sources, answers, keys = self._source_numbers(dataset.sources.tolist()), self._answers(NO_OVERRIDES), []
        for first in range(0, len(dataset), BATCH):
            rows = np.arange(first, min(len(dataset), first + BATCH))
            ranking = self.links.judge(counts.take(rows), sources[rows], answers).ranking
            keys += key_sets(answers.table(ranking.links, ranking.suggested), self.links.categories)
        return keys

    def tree(self, key: str) -> TreeNode | None:
        """A category's tree, or None if the model has no examples of it."""
        return self._rulebook.tree(self._link_numbers[key]) if key in self._link_numbers else None

    def rules(self, key: str) -> list[Rule]:
        """A rule for each leaf of a category's tree: supporting ones first, then by how often they were right."""
        tree = self.tree(key)
        rules = [leaf.rule for leaf in tree.leaves()] if tree else []
        return sorted(rules, key=lambda rule: (not rule.supports, -rule.confirmed, rule.matched))

    def leaves_reached(
        self, documents: Sequence[Document], key: str, overrides: Overrides = NO_OVERRIDES
    ) -> list[Rule]:
        """For each document, which of `rules(key)` it meets."""
        link, rows = self._link_numbers[key], np.arange(len(documents))
        judgement, _ = self._judge(documents, self._answers(overrides), overrides, np.array([link]))
        leaves = self.links.forest.walk_pairs(judgement.inputs, rows, np.full(len(rows), link))
        return [self._rulebook.rule(leaf) for leaf in leaves.tolist()]

    def to_bytes(self) -> bytes:
        return storage.pack([self.links, self.categories, self.estimate])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(*storage.unpack(data, _STORED))

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_bytes(Path(path).read_bytes())

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.settings, self.links.lexicon.terms)

    def _answers(self, overrides: Overrides) -> Answers:
        return Answers.of(self.links.categories, self.threshold, overrides)

    def _judge(
        self, documents: Sequence[Document], answers: Answers, overrides: Overrides, asked: NDArray | None = None
    ) -> tuple[Judgement, Reasons]:
        reading, sources = self._reader.read(documents), self._source_numbers([d.source for d in documents])
        judgement = self.links.judge(reading.counts, sources, answers, asked)
        return judgement, Reasons(self.links, self._rulebook, reading, sources, judgement, overrides)

    def _predictions(self, documents: list[Document], answers: Answers, overrides: Overrides) -> Iterator[Prediction]:
        judgement, reasons = self._judge(documents, answers, overrides)
        ranking = judgement.ranking
        others = ranking.listed & ~ranking.suggested
        shown = ranking.suggested | (others & (others.cumsum(axis=1) <= ALTERNATIVES))
        rows, links = np.nonzero(shown)[0], ranking.links[shown]
        lists: list[tuple[list[Suggestion], list[Suggestion]]] = [([], []) for _ in documents]
        guessed = ranking.guessed.tolist()
        for row, link, confidence, suggested, (rule, words) in zip(
            rows.tolist(),
            links.tolist(),
            _rounded(ranking.confidences[shown]),
            ranking.suggested[shown].tolist(),
            reasons.give(rows, links),
            strict=True,
        ):
            suggestion = Suggestion(str(answers.keys[link]), confidence, words, rule, suggested and guessed[row])
            lists[row][not suggested].append(suggestion)
        certainties = _rounded(sigmoid(ranking.certainty_evidence() @ self.links.certainty))
        for (suggestions, alternatives), certainty in zip(lists, certainties, strict=True):
            yield Prediction(tuple(suggestions), tuple(alternatives), certainty)


def _rounded(chances: NDArray) -> list[float]:
    return chances.astype(float).round(4).tolist()

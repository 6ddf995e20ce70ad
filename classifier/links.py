"""All that training learns, as plain data, and how it judges a batch of documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from classifier.confidence import EVIDENCE, LEAF_EVIDENCE, SHORTLIST, leaf_evidence, shortlist
from classifier.counts import Counts, Lexicon
from classifier.dataset import parent_columns
from classifier.forest import Forest
from classifier.hints import Hints
from classifier.inputs import Category
from classifier.logistic import sigmoid
from classifier.settings import Settings
from classifier.sources import SourceRates
from classifier.verdicts import Answers, Ranking, best_first, rank, run_chain
from classifier.word_rules import WordRules
from classifier.wording import Weighing, Wording


@dataclass(frozen=True)
class Scoring:
    """The parts that a rules-only model does without."""

    wording: Wording
    hints: Hints
    trend: NDArray
    word_rules: WordRules


@dataclass(frozen=True)
class Judgement:
    ranking: Ranking
    inputs: NDArray
    """What the trees see, with the final suggestions as verdicts."""
    weighing: Weighing | None
    asked: NDArray
    """The confidence in the links that were asked about."""


@dataclass(frozen=True)
class Links:
    settings: Settings
    categories: list[Category]
    """One for each link."""
    lexicon: Lexicon
    source_rates: SourceRates
    forest: Forest
    scoring: Scoring | None
    coefficients: NDArray
    certainty: NDArray
    threshold: float
    best_guess: bool

    def judge(self, counts: Counts, sources: NDArray, answers: Answers, ask: NDArray | None = None) -> Judgement:
        """Rank each document's links; `ask` names links whose confidence is wanted however low it is."""
        ask = np.zeros(0, int) if ask is None else ask
        inputs = self.forest.inputs(counts, sources, self.source_rates)
        if self.scoring:
            weighing = self.scoring.wording.read(counts, self.settings)
            lifts = self.source_rates.lifts[sources]
            listed = shortlist(counts, weighing, self.scoring.hints, lifts, self.scoring.trend, self._parents, ask)
            links, logits = listed.links, listed.evidence @ self.coefficients[: len(EVIDENCE)]
            # Starting from the likely verdicts saves most documents a second walk.
            self.forest.set_verdicts(
                inputs, answers.table(links, weighing.scores[np.arange(len(links))[:, None], links] > -0.1)
            )
        else:
            weighing, links = None, np.tile(np.append(np.arange(len(self.categories)), ask), (len(counts), 1))
            logits = np.zeros(links.shape, np.float32)
        own = links.shape[1] - len(ask)
        confidences = run_chain(self.forest, inputs, links[:, :own], logits[:, :own], self._leaf_logits, answers)
        asked = logits[:, own:]
        if len(ask):
            asked = sigmoid(asked + self._leaf_logits[self.forest.walk(inputs, links[:, own:])])
        confidences[answers.numbers[links[:, :own]] < 0] = 0
        ranking = rank(*best_first(links[:, :own], confidences, SHORTLIST), answers, self.best_guess)
        self.forest.set_verdicts(inputs, answers.table(ranking.links, ranking.suggested))
        return Judgement(ranking, inputs, weighing, asked)

    @cached_property
    def _parents(self) -> NDArray:
        return parent_columns(self.categories)

    @cached_property
    def _leaf_logits(self) -> NDArray:
        evidence = leaf_evidence(self.forest)
        if self.scoring:
            return evidence[:, : len(LEAF_EVIDENCE)] @ self.coefficients[len(EVIDENCE) :]
        return evidence @ self.coefficients

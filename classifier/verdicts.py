"""From evidence to verdicts: runs the chain, then picks each document's suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifier.forest import Forest
from classifier.inputs import NO_OVERRIDES, Category, Overrides
from classifier.logistic import logit, sigmoid

CERTAINTY = {"base": 0.0, "all_right": 1.0, "weakest": 0.0, "runner_up": 0.0, "several": 0.0}


@dataclass(frozen=True)
class Answers:
    """The category that each link answers as today."""

    keys: list[str | None]
    numbers: NDArray
    """The same for links that answer as the same category, and -1 for one that may not be suggested."""
    parents: NDArray
    """The number of the answer's parent, or -2."""
    thresholds: NDArray

    @classmethod
    def of(cls, links: Sequence[Category], threshold: float, overrides: Overrides = NO_OVERRIDES) -> Self:
        parents = {link.key: link.parent and overrides.answers_as(link.parent) for link in links}
        parents |= overrides.parents
        keys = [overrides.answers_as(link.key) for link in links]
        numbers: dict[str | None, int] = {key: number for number, key in enumerate(keys) if key is not None}
        return cls(
            keys,
            np.array([numbers.get(key, -1) for key in keys]),
            np.array(
                [-2 if key is None or parents.get(key) == key else numbers.get(parents.get(key), -2) for key in keys]
            ),
            np.array([np.inf if key is None else overrides.thresholds.get(key, threshold) for key in keys]),
        )

    def table(self, links: NDArray, marked: NDArray) -> NDArray:
        """Documents x links: whether the link's answer is among the `marked` of the document's `links`."""
        table = np.zeros((len(links), len(self.keys) + 1), bool)
        table[np.nonzero(marked)[0], self.numbers[links[marked]]] = True
        table[:, -1] = False
        return table[:, self.numbers]


def run_chain(
    forest: Forest, inputs: NDArray, links: NDArray, logits: NDArray, leaf_logits: NDArray, answers: Answers
) -> NDArray:
    """The confidence in each of `links`: `logits` plus that of the leaf reached, given the earlier links' verdicts.

    Every tree is walked at once, and again for documents whose verdicts changed. A link consults only earlier ones,
    so this settles on exactly what walking them one by one would give.
    """
    confidences, unsettled = np.empty(links.shape, np.float32), np.arange(len(links))
    for _ in range(links.shape[1] + 1):
        leaves = forest.walk(inputs[unsettled], links[unsettled])
        confidences[unsettled] = sigmoid(logits[unsettled] + leaf_logits[leaves])
        unsettled = forest.set_verdicts(inputs, answers.table(links, confidences >= answers.thresholds[links]))
        if not len(unsettled):
            break
    return confidences


@dataclass(frozen=True)
class Ranking:
    """Each document's links, best first."""

    links: NDArray
    confidences: NDArray
    suggested: NDArray
    listed: NDArray
    """False for a link that is excluded, answers as a better one does, or is implied by a suggested child."""
    guessed: NDArray
    """For each document, whether its suggestion is only a best guess."""

    def certainty_evidence(self) -> NDArray:
        """Documents x `CERTAINTY`."""
        rejected = np.where(self.listed & ~self.suggested, self.confidences, 0)
        accepted = np.where(self.suggested, self.confidences, 1)
        columns = [
            np.ones(len(accepted)),
            logit((accepted * (1 - rejected)).prod(axis=1)),
            logit(accepted.min(axis=1)) / 3,
            logit(rejected.max(axis=1)) / 3,
            self.suggested.sum(axis=1) > 1,
        ]
        return np.column_stack(columns)


def best_first(links: NDArray, confidences: NDArray, limit: int) -> tuple[NDArray, NDArray]:
    rows, order = np.arange(len(links))[:, None], np.argsort(-confidences, axis=1, kind="stable")[:, :limit]
    return links[rows, order], confidences[rows, order]


def rank(links: NDArray, confidences: NDArray, answers: Answers, best_guess: bool) -> Ranking:
    """Pick the suggestions among `links`, which come best first."""
    numbers, parents = answers.numbers[links], answers.parents[links]
    listed = numbers >= 0
    if len(set(answers.keys)) < len(answers.keys):
        listed &= ~np.tril(numbers[:, :, None] == numbers[:, None], -1).any(axis=2)
    suggested = listed & (confidences >= answers.thresholds[links])
    guessed = ~suggested.any(axis=1) & listed.any(axis=1) & best_guess
    suggested[guessed, listed[guessed].argmax(axis=1)] = True
    if (answers.parents >= 0).any():
        listed &= ~(numbers[:, :, None] == np.where(suggested, parents, -2)[:, None]).any(axis=2)
    return Ranking(links, confidences, suggested & listed, listed, guessed)

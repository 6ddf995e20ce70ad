"""Judges every example with links fitted on the other folds, and learns from that how far to trust them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.confidence import EVIDENCE, LEAF_ALONE, LEAF_EVIDENCE, SHORTLIST, STIFFNESS, leaf_evidence, starting
from classifier.course import Course, Lessons, batches
from classifier.forest import Forest
from classifier.inputs import Report
from classifier.logistic import fit_logistic, sigmoid
from classifier.verdicts import CERTAINTY, Answers, Ranking, best_first, rank, run_chain

MOST_ROWS_FITTED = 20_000


@dataclass(frozen=True)
class Calibration:
    coefficients: NDArray
    threshold: float
    ranking: Ranking
    suggested: NDArray
    """Examples x links."""

    def confidences(self) -> NDArray:
        table = np.zeros(self.suggested.shape, np.float32)
        np.put_along_axis(table, self.ranking.links, self.ranking.confidences, axis=1)
        return table


class Rehearsal:
    def __init__(self, course: Course) -> None:
        self._course = course
        self.term_weights: list[sparse.csc_array] = []
        self._rows = course.everything[:, None]
        labelled = course.dataset.labels.any(axis=1).mean()
        # Where many articles have no category, as in a yes-or-no model, "none" is the best guess.
        self.best_guess = bool(course.settings.best_guess and labelled >= 0.9 and course.targets.shape[1] > 1)

    def try_wording(self, progress: Report) -> None:
        course = self._course
        shape = len(course.everything), min(SHORTLIST, course.targets.shape[1])
        self._links, self._learned = np.zeros(shape, int), np.zeros(shape, bool)
        self._evidence = np.zeros((*shape, len(EVIDENCE) + len(LEAF_EVIDENCE)), np.float32)
        for number, fold in enumerate(course.folds):
            progress(number / len(course.folds))
            (wording, hints), source_rates = course.wording(fold.fitted), course.source_rates(fold.fitted)
            self.term_weights.append(wording.weights.multiply(wording.rarity[:, None]).tocsc())
            for rows in batches(fold.held_out):
                listed = course.shortlist(rows, wording, hints, source_rates)
                self._links[rows], self._evidence[rows, :, : len(EVIDENCE)] = listed.links, listed.evidence
                self._learned[rows] = hints.sizes[listed.links] > 0
        calibration = self.with_wording()
        self.lessons = Lessons(calibration.confidences(), calibration.suggested)

    def try_trees(self, progress: Report) -> None:
        course = self._course
        self._forests: list[Forest] = []
        self._tree_links = np.zeros_like(self._links)
        self._tree_evidence = np.zeros((*self._links.shape, len(LEAF_ALONE)), np.float32)
        for number, fold in enumerate(course.folds):
            report = partial(_part, progress, number, len(course.folds))
            forest = course.forest(fold.fitted, self.lessons, self.term_weights[number], report)
            self._forests.append(forest)
            evidence, source_rates = leaf_evidence(forest), course.source_rates(fold.fitted)
            for rows in batches(fold.held_out):
                inputs = forest.inputs(course.dataset.counts.take(rows), course.sources[rows], source_rates)
                forest.set_verdicts(inputs, self.lessons.verdicts[rows])
                links = self._every_link(rows)
                leaves, within = forest.walk(inputs, links), np.arange(len(rows))[:, None]
                self._evidence[rows, :, len(EVIDENCE) :] = evidence[
                    leaves[within, self._links[rows]], : len(LEAF_EVIDENCE)
                ]
                self._tree_links[rows], _ = best_first(links, forest.rates[leaves], SHORTLIST)
                self._tree_evidence[rows] = evidence[leaves[within, self._tree_links[rows]]]

    def with_wording(self) -> Calibration:
        coefficients = self._fit(self._links, self._evidence, starting(EVIDENCE, LEAF_EVIDENCE), self._learned)
        return self._calibrated(coefficients, self._links, sigmoid(self._evidence @ coefficients))

    def rules_only(self) -> Calibration:
        course, links = self._course, self._tree_links.copy()
        coefficients = self._fit(links, self._tree_evidence, starting(LEAF_ALONE), np.ones(links.shape, bool))
        confidences = sigmoid(self._tree_evidence @ coefficients)
        threshold = self._calibrated(coefficients, links, confidences).threshold
        # So far the trees were given the wording's verdicts. Alone, they have only their own.
        answers = Answers.of(course.dataset.categories, threshold)
        for fold, forest in zip(course.folds, self._forests, strict=True):
            leaf_logits, source_rates = leaf_evidence(forest) @ coefficients, course.source_rates(fold.fitted)
            for rows in batches(fold.held_out):
                inputs = forest.inputs(course.dataset.counts.take(rows), course.sources[rows], source_rates)
                forest.set_verdicts(inputs, answers.table(links[rows], confidences[rows] >= threshold))
                every = self._every_link(rows)
                chained = run_chain(forest, inputs, every, np.zeros(every.shape, np.float32), leaf_logits, answers)
                links[rows], confidences[rows] = best_first(every, chained, SHORTLIST)
        return self._calibrated(coefficients, links, confidences, threshold)

    def certainty(self, calibration: Calibration) -> NDArray:
        course = self._course
        exact = ((calibration.suggested == course.dataset.labels) | ~course.known).all(axis=1)
        return fit_logistic(
            calibration.ranking.certainty_evidence(), exact, course.weights, starting(CERTAINTY), STIFFNESS
        )

    def _every_link(self, rows: NDArray) -> NDArray:
        return np.tile(np.arange(self._course.targets.shape[1]), (len(rows), 1))

    def _fit(self, links: NDArray, evidence: NDArray, start: NDArray, counted: NDArray) -> NDArray:
        course, sample = self._course, slice(None, None, -(-len(links) // MOST_ROWS_FITTED))
        weights = (course.known[self._rows, links] * counted * course.weights[:, None])[sample].ravel()
        outcomes = course.targets[self._rows, links][sample].ravel()
        return fit_logistic(evidence[sample].reshape(len(weights), -1), outcomes, weights, start, STIFFNESS)

    def _calibrated(
        self, coefficients: NDArray, links: NDArray, confidences: NDArray, threshold: float | None = None
    ) -> Calibration:
        course = self._course
        links, confidences = best_first(links, confidences, SHORTLIST)
        threshold = threshold or self._threshold(links, confidences)
        answers = Answers.of(course.dataset.categories, threshold)
        ranking = rank(links, confidences, answers, self.best_guess)
        return Calibration(coefficients, threshold, ranking, answers.table(links, ranking.suggested))

    def _threshold(self, links: NDArray, confidences: NDArray) -> float:
        """With calibrated confidences, the best threshold for an F-measure is its best value over 1 + β².

        See Lipton, Elkan and Naryanaswamy (2014). That is far steadier than the peak of a noisy curve.
        """
        course, weight = self._course, self._course.settings.beta**2
        known = course.known[self._rows, links]
        order = np.argsort(-confidences[known], kind="stable")
        right = np.cumsum(course.targets[self._rows, links][known][order])
        measures = (1 + weight) * right / (weight * course.targets.sum() + np.arange(1, len(order) + 1))
        # A few examples say little, so they are pooled with ten that did fairly well.
        positives = course.targets.sum()
        best = (positives * measures.max(initial=0) + 10 * 0.8) / (positives + 10)
        return round(float(max(best, 0.5) / (1 + weight)), 3)


def _part(progress: Report, done: int, parts: int, share: float) -> None:
    progress((done + share) / parts)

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
from classifier.logistic import fit_logistic, logit, sigmoid
from classifier.verdicts import CERTAINTY, Answers, Ranking, best_first, rank, run_chain

MOST_ROWS_FITTED = 20_000
RECENCY = 2
"""How often an example's say in the calibration halves between the newest and the oldest."""
CAUTION_SCALE, CAUTION_SHIFT = 0.9, 0.1
HOPELESS, HOPELESS_STEP = -6, 8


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
        self._fair = np.zeros(shape[0], bool)
        self._evidence = np.zeros((*shape, len(EVIDENCE) + len(LEAF_EVIDENCE)), np.float32)
        for number, fold in enumerate(course.folds):
            progress(number / len(course.folds))
            (wording, hints), source_rates = course.wording(fold.fitted), course.source_rates(fold.fitted)
            self.term_weights.append(wording.weights.multiply(wording.rarity[:, None]).tocsc())
            for rows in batches(fold.held_out):
                listed = course.shortlist(rows, wording, hints, source_rates)
                self._links[rows], self._evidence[rows, :, : len(EVIDENCE)] = listed.links, listed.evidence
                # An example whose categories are all missing from the other folds would teach only doubt.
                self._fair[rows] = course.targets[rows][:, hints.sizes > 0].any(axis=1) | ~course.targets[rows].any(
                    axis=1
                )
                self._learned[rows] = (hints.sizes[listed.links] > 0) & self._fair[rows, None]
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
        logits = self._evidence @ coefficients
        threshold = self._threshold(self._links, sigmoid(logits))
        # Tomorrow's news is harder than any fold. The threshold moves along, so that no verdict changes.
        coefficients = coefficients * CAUTION_SCALE
        coefficients[0] -= CAUTION_SHIFT
        threshold = round(float(sigmoid(logit(np.array(threshold), 0) * CAUTION_SCALE - CAUTION_SHIFT)), 3)
        return self._calibrated(coefficients, self._links, sigmoid(logits * CAUTION_SCALE - CAUTION_SHIFT), threshold)

    def rules_only(self) -> Calibration:
        course, links = self._course, self._tree_links.copy()
        coefficients = self._fit(links, self._tree_evidence, starting(LEAF_ALONE), self._fair[:, None])
        confidences = sigmoid(self._tree_evidence @ coefficients)
        threshold = self._threshold(links, confidences)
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
        recent = course.weights * 0.5 ** (RECENCY * course.ages)
        weights = (course.known[self._rows, links] * counted * (recent / recent.mean())[:, None])[sample].ravel()
        outcomes, evidence = (
            course.targets[self._rows, links][sample].ravel(),
            evidence[sample].reshape(len(weights), -1),
        )
        # Most pairs are plain negatives, and a few of those can stand for the rest.
        plain = np.flatnonzero(~outcomes & (evidence @ start < HOPELESS))
        weights[plain] *= np.where(np.arange(len(plain)) % HOPELESS_STEP, 0, HOPELESS_STEP)
        kept = weights > 0
        return fit_logistic(evidence[kept], outcomes[kept], weights[kept], start, STIFFNESS)

    def _calibrated(self, coefficients: NDArray, links: NDArray, confidences: NDArray, threshold: float) -> Calibration:
        course = self._course
        links, confidences = best_first(links, confidences, SHORTLIST)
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

"""Trains a model: rehearses out of fold, then fits every link on all the examples."""

from collections.abc import Sequence
from functools import reduce
from operator import add

from numpy.typing import NDArray

from classifier.course import Course
from classifier.dataset import Dataset, key_sets, prepare
from classifier.errors import TooFewExamples
from classifier.estimates import Estimate, Scores, score
from classifier.inputs import Category, Example, Progress, Report
from classifier.links import Links, Scoring
from classifier.model import Model, OutOfFold
from classifier.rehearsal import Rehearsal
from classifier.settings import DEFAULTS, Settings
from classifier.word_rules import WordRules


def stage(progress: Progress | None, start: float, end: float, message: str) -> Report:
    """Announce a stage, and return a function that reports a share of it."""

    def report(share: float) -> None:
        if progress:
            progress(start + share * (end - start), message)

    report(0)
    return report


def train(
    examples: Sequence[Example],
    categories: Sequence[Category],
    settings: Settings = DEFAULTS,
    progress: Progress | None = None,
) -> Model:
    """Train deterministically. `progress` gets the share done and a message; if it raises, training stops."""
    reading = stage(progress, 0, 0.15, "Reading the articles")
    return fit(prepare(examples, categories, settings, reading), settings, progress)


def fit(dataset: Dataset, settings: Settings = DEFAULTS, progress: Progress | None = None) -> Model:
    """Train on examples that were already read with the same text settings."""
    if not dataset.labels[dataset.weights > 0].any():
        raise TooFewExamples("Training needs at least one article that is filed under a category.")
    tree = dataset.categories
    dataset = dataset.with_common_terms(settings.min_documents).with_used_categories()
    course = Course(dataset, settings)
    rehearsal = Rehearsal(course)
    rehearsal.try_wording(stage(progress, 0.15, 0.4, "Trying the wording on held-out articles"))
    rehearsal.try_trees(stage(progress, 0.4, 0.7, "Trying rules on held-out articles"))
    stage(progress, 0.7, 0.75, "Calibrating the confidence")
    rules_alone = rehearsal.rules_only()
    calibration = rules_alone if settings.rules_only else rehearsal.with_wording()

    forest = course.forest(
        course.everything,
        rehearsal.lessons,
        reduce(add, rehearsal.term_weights),
        stage(progress, 0.75, 0.85, "Growing the rules"),
    )
    scoring = None
    if not settings.rules_only:
        stage(progress, 0.85, 1, "Learning the wording")
        wording, hints = course.wording(course.everything)
        word_rules = WordRules.fit(dataset.counts, course.targets, course.known, wording.weights)
        scoring = Scoring(wording, hints, course.trends[-1], word_rules)
    links = Links(
        settings,
        list(dataset.categories),
        dataset.lexicon,
        course.source_rates(course.everything),
        forest,
        scoring,
        calibration.coefficients,
        rehearsal.certainty(calibration),
        calibration.threshold,
        rehearsal.best_guess,
    )
    scores = _scores(dataset, calibration.suggested)
    estimate = Estimate(
        scores.articles, scores.exactly_right, scores.categories, _scores(dataset, rules_alone.suggested).micro.f1
    )
    stage(progress, 1, 1, "Trained")
    keys = tuple(category.key for category in dataset.categories)
    return Model(links, tree, estimate, OutOfFold(keys, calibration.confidences(), calibration.suggested))


def _scores(dataset: Dataset, suggested: NDArray) -> Scores:
    return score(dataset.label_sets(), key_sets(suggested & dataset.known, dataset.categories))

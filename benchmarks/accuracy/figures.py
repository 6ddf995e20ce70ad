"""F1 with bootstrap intervals, and whether confidences and records mean what they say."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.estimates import score
from classifier.rules import FEW_EXAMPLES, Rule

RESAMPLES = 1000


def resampled_f1(truth: Sequence[set[str]], suggested: Sequence[set[str]]) -> NDArray:
    """Rows of micro-F1 and macro-F1: first on the test set, then on resamples that are the same for every system."""
    names = sorted(set().union(*truth, *suggested))
    true, chosen = (np.array([[name in row for name in names] for row in rows]) for rows in (truth, suggested))
    draws = np.random.default_rng(0).multinomial(len(truth), np.full(len(truth), 1 / len(truth)), RESAMPLES)
    draws = np.vstack([np.ones(len(truth)), draws])
    hits, errors, used = 2 * draws @ (true & chosen), draws @ (true ^ chosen), draws @ true > 0
    micro = hits.sum(axis=1) / (hits + errors).sum(axis=1)
    macro = (hits / np.maximum(1, hits + errors)).sum(axis=1) / used.sum(axis=1)
    return np.column_stack([micro, macro])


def with_interval(values: NDArray, sign: str = "") -> str:
    """The figure and its 95% interval.

    A resample loses rare categories, which shifts macro-F1, so the resamples' spread is centred on the figure.
    """
    low, high = values[0] + np.percentile(values[1:], [2.5, 97.5]) - np.median(values[1:])
    return f"{values[0]:{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def at_best_threshold(truth: Sequence[set[str]], scores: Sequence[dict[str, float]]) -> list[set[str]]:
    """The peer's suggestions, given the threshold that suits the test set best and always its top category."""
    candidates = (
        [{name for name, value in row.items() if value >= min(threshold, max(row.values()))} for row in scores]
        for threshold in np.arange(1, 19) / 20
    )
    return max(candidates, key=lambda suggested: score(truth, suggested).micro.f1)


@dataclass(frozen=True)
class Honesty:
    calibration_error: float
    """The gap between confidence and the share that was right, over ten bins."""
    supported: float
    present_conditions: float
    overstatement: float
    """How far records of at least 80% exceed the share that was right."""


def honesty(truth: Sequence[set[str]], results: Sequence[dict[str, Any]]) -> Honesty:
    judged = [
        (s, s["category"] in true) for true, line in zip(truth, results, strict=True) for s in line["suggestions"]
    ]
    confidences, right = np.array([(suggestion["confidence"], was_right) for suggestion, was_right in judged]).T
    gaps = np.bincount(np.minimum(9, confidences * 10).astype(int), confidences - right)
    rules = [Rule.from_dict(suggestion["rule"]) for suggestion, _ in judged]
    claims = [
        rule.confirmed / rule.matched - was_right
        for rule, was_right in zip(rules, right, strict=True)
        if rule.matched >= FEW_EXAMPLES and rule.confirmed >= 0.8 * rule.matched
    ]
    return Honesty(
        np.abs(gaps).sum() / len(judged),
        fmean(rule.supports for rule in rules),
        median(sum(condition.present for condition in rule.conditions) for rule in rules),
        fmean(claims or [0]),
    )

"""Telling a difference from noise.

Folds share most of their training data, so their scores vary less than fresh samples would. Every test here widens
the variance as Nadeau and Bengio do ("Inference for the generalization error", 2003). `overlap` is their ratio of
tested to trained articles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod

import numpy as np
from numpy.typing import NDArray
from scipy import stats

ALPHA = 0.05
_ROUNDING = 1e-12


@dataclass(frozen=True, slots=True)
class Difference:
    gain: float
    margin: float
    """Half the width of the 95% interval."""
    p: float

    @property
    def is_clear(self) -> bool:
        return self.p < ALPHA

    @property
    def is_win(self) -> bool:
        return self.is_clear and self.gain > 0

    @property
    def is_loss(self) -> bool:
        return self.is_clear and self.gain < 0


@dataclass(frozen=True, slots=True)
class Effect:
    """One line of an analysis of variance: a factor, or an interaction of several."""

    factors: tuple[str, ...]
    degrees: int
    error_degrees: int
    f: float
    p: float
    share: float
    """Of the variation among the settings' means."""


def corrected_t_test(gains: NDArray, overlap: float) -> tuple[NDArray, NDArray]:
    """The two-sided p and the standard error, for paired differences along the last axis."""
    parts = gains.shape[-1]
    error = np.sqrt((1 / parts + overlap) * gains.var(axis=-1, ddof=1))
    return 2 * stats.t.sf(np.abs(gains.mean(axis=-1)) / (error + _ROUNDING), parts - 1), error


def difference(gains: NDArray, overlap: float, comparisons: int = 1) -> Difference:
    """One of several `comparisons`, with Bonferroni's allowance for the chances that they give to luck."""
    p, error = corrected_t_test(gains, overlap)
    margin = stats.t.isf(ALPHA / 2 / comparisons, len(gains) - 1) * error
    return Difference(float(gains.mean()), float(margin), min(1.0, float(p) * comparisons))


def anova(scores: NDArray, factors: Sequence[str], overlap: float) -> list[Effect]:
    """Repeated-measures ANOVA of a full factorial: one axis for each factor, and the folds last.

    Each p has Greenhouse and Geisser's correction, and is multiplied by the number of effects.
    """
    axes, parts = range(len(factors)), scores.shape[-1]
    terms = [term for size in axes for term in combinations(axes, size + 1)]
    total = scores.mean(axis=-1).var()
    effects = []
    for term in terms:
        by_fold = scores.mean(axis=tuple(set(axes) - set(term)), keepdims=True)
        for axis in term:
            by_fold = by_fold - by_fold.mean(axis=axis, keepdims=True)
        explained, noise = (by_fold.mean(axis=-1) ** 2).mean(), by_fold.var(axis=-1, ddof=1).mean()
        f = explained / ((1 / parts + overlap) * noise + _ROUNDING**2)
        degrees = prod(scores.shape[axis] - 1 for axis in term)
        effective = _effective_degrees(by_fold.reshape(-1, parts))
        p = min(1.0, float(stats.f.sf(f, effective, effective * (parts - 1))) * len(terms))
        names = tuple(factors[axis] for axis in term)
        effects.append(
            Effect(names, degrees, degrees * (parts - 1), float(f), p, float(explained / (total + _ROUNDING)))
        )
    return effects


def _effective_degrees(contrasts: NDArray) -> float:
    """Fewer than the nominal ones when some levels vary together, as the longer text selections do."""
    covariances = np.cov(contrasts)
    return max(1.0, float(np.trace(covariances) ** 2 / ((covariances**2).sum() + _ROUNDING**2)))

"""The confidence: one logistic model, shared by all categories, over every kind of evidence.

Sharing it is what lifts rare categories. Its starting weights were fitted on out-of-fold evidence from the training
files of several corpora, and each desk's own evidence moves them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.counts import Counts
from classifier.forest import Forest
from classifier.hints import WHOLE_NAME, Hints
from classifier.logistic import logit, sigmoid
from classifier.wording import Weighing

SHORTLIST = 20
STIFFNESS = 10.0

EVIDENCE = {
    "base": -2.2,
    "score": 2.3,
    "score_above_zero": -0.8,
    "score_far_below": 1.8,
    "score_by_size": -0.3,
    "score_by_rarity": -0.1,
    "behind_rival": 0.7,
    "ahead_of_rival": 1.5,
    "title": 0.0,
    "title_behind_best": 0.0,
    "share": -0.1,
    "rank": -0.3,
    "size": 0.3,
    "rarity": -0.4,
    "likeness": 0.5,
    "relative_likeness": 2.0,
    "source": 0.2,
    "trend": 0.3,
    "name_in_title": 0.5,
    "name_in_text": -0.7,
    "name_repeated": 0.1,
    "name_precision": 0.4,
    "name_by_rarity": 0.6,
    "name_missing": -0.6,
    "company": 0.5,
    "alone": 0.5,
    "alone_by_rival": -0.3,
}
LEAF_EVIDENCE = {"leaf_rate": 0.0, "leaf_rate_by_support": 0.0}
LEAF_ALONE = {"leaf_rate": 0.6, "leaf_rate_by_support": 0.3, "base": -0.3, "few_examples": -0.5}


@dataclass(frozen=True)
class Shortlist:
    """Each document's likeliest links. The others' confidence is too small to matter."""

    links: NDArray
    evidence: NDArray
    """Documents x shortlisted links x `EVIDENCE`."""


def shortlist(
    counts: Counts,
    weighing: Weighing,
    hints: Hints,
    source_lifts: NDArray,
    trend: NDArray,
    parents: NDArray,
    also: NDArray | None = None,
) -> Shortlist:
    """Gather the evidence for the likeliest links, and after them for the links in `also`."""
    scores, titles, likeness = weighing.scores, weighing.scores_of(counts.mentions[0]) / 2, weighing.likeness
    in_title, in_text, repeated = hints.name_mentions(counts)
    promise = scores + (0.4 * in_text + 0.3 * in_title) * hints.name_recall
    rivals = np.argsort(-promise, axis=1, kind="stable")[:, :SHORTLIST]
    links = rivals if also is None else np.hstack([rivals, np.tile(also, (len(rivals), 1))])
    rows = np.arange(len(links))[:, None]

    score, named = scores[rows, links], in_text[rows, links]
    rival = np.where(_kin(links, rivals, parents), np.float32(-1), scores[rows, rivals][:, None]).max(axis=2)
    size, rarity = np.log1p(hints.sizes)[links], (1 / np.sqrt(1 + hints.sizes))[links]
    name_recall, alone = hints.name_recall[links], hints.alone[links]
    values = {
        "base": 1,
        "score": score,
        "score_above_zero": np.maximum(score, 0),
        "score_far_below": np.minimum(score + 0.6, 0),
        "score_by_size": score * size / 5,
        "score_by_rarity": score * rarity,
        "behind_rival": np.minimum(0, score - rival),
        "ahead_of_rival": np.maximum(0, score - rival),
        "title": titles[rows, links],
        "title_behind_best": titles[rows, links] - titles.max(axis=1, keepdims=True),
        "share": score - np.log(np.exp(4 * scores).sum(axis=1, keepdims=True)) / 4,
        "rank": np.log1p((promise[rows, rivals][:, None] > promise[rows, links][:, :, None]).sum(axis=2)),
        "size": size / 3,
        "rarity": rarity,
        "likeness": 3 * likeness[rows, links],
        "relative_likeness": likeness[rows, links] / (likeness.max(axis=1, keepdims=True) + 1e-6),
        "source": source_lifts[rows, links],
        "trend": np.broadcast_to(trend, scores.shape)[rows, links],
        "name_in_title": in_title[rows, links],
        "name_in_text": named * name_recall,
        "name_repeated": repeated[rows, links] * name_recall,
        "name_precision": (named > WHOLE_NAME) * hints.name_precision[links],
        "name_by_rarity": 3 * named * rarity,
        "name_missing": (named == 0) * name_recall,
        "company": (sigmoid(5 * scores) @ hints.company)[rows, links] / 2,
        "alone": alone,
        "alone_by_rival": alone * sigmoid(5 * rival),
    }
    evidence = np.empty((*links.shape, len(EVIDENCE)), np.float32)
    for column, name in enumerate(EVIDENCE):
        evidence[:, :, column] = values[name]
    return Shortlist(links, evidence)


def _kin(links: NDArray, others: NDArray, parents: NDArray) -> NDArray:
    """A category is no rival of itself, its parent or its child."""
    one, other = links[:, :, None], others[:, None]
    if (parents < 0).all():
        return one == other
    return (one == other) | (parents[one] == other) | (one == parents[other])


def leaf_evidence(forest: Forest) -> NDArray:
    """Nodes x `LEAF_ALONE`, whose first columns are `LEAF_EVIDENCE`."""
    odds, few = logit(forest.rates, 1e-3), 1 / np.sqrt(1 + forest.matched)
    return np.column_stack([odds, odds * (1 - few), np.ones_like(odds), few]).astype(np.float32)


def starting(*weights: dict[str, float]) -> NDArray:
    return np.array([weight for named in weights for weight in named.values()], np.float32)

"""Wins minus losses among the representations, and the effect of each transform."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.evaluation.measures import f_score
from classifier.evaluation.significance import ALPHA, Difference, corrected_t_test, difference
from classifier.lab.findings import Chart, Row, Section, Table, figure, listed, on_one_scale, points, signed
from classifier.lab.learners import LEARNERS, REPRESENTATIONS
from classifier.lab.sections import judgement

FOLDS = 4
KEPT_TERMS = 1000
CUTS = ("all terms", f"{KEPT_TERMS} terms")
MEASURES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1", "f2": "F2"}
# Each transform's field of a representation, without it and with it.
TRANSFORMS: dict[str, tuple[str, Any, Any]] = {
    "stemming": ("stemmed", False, True),
    "normalisation": ("normalised", False, True),
    "logtf": ("frequency", "tf", "logtf"),
    "idf": ("idf", False, True),
}
_OVERLAP = 1 / (FOLDS - 1)
_F1 = list(MEASURES).index("f1")


@dataclass(frozen=True)
class _Leader:
    """The representation with most wins less losses, for one learner and cut."""

    learner: str
    cut: str
    representation: str
    f1_by_fold: NDArray
    beaten: int


class Tournament:
    """Every representation against every other, for each cut, learner, category and measure."""

    def __init__(self, confusion: NDArray) -> None:
        """Takes categories x folds x cuts x learners x representations x (right no, wrong yes, missed, right yes)."""
        rejected, wrong, missed, right = confusion.transpose(5, 2, 3, 4, 0, 1)
        measures = [
            (right + rejected) / (right + rejected + wrong + missed),
            right / np.maximum(1, right + wrong),
            right / np.maximum(1, right + missed),
            f_score(right, wrong, missed),
            f_score(right, wrong, missed, beta=2),
        ]
        # Cuts x learners x representations x measures x categories x folds.
        self.scores = np.stack(measures, axis=3)
        # Cuts x learners x representations x measures, summed over opponents and categories.
        self.wins, self.losses = np.zeros((2, *self.scores.shape[:4]), int)
        for opponent in range(len(REPRESENTATIONS)):
            gains = self.scores - self.scores[:, :, [opponent]]
            outcome = np.sign(gains.mean(axis=-1)) * (corrected_t_test(gains, _OVERLAP)[0] < ALPHA)
            self.wins += (outcome > 0).sum(axis=-1)
            self.losses += (outcome < 0).sum(axis=-1)
        self.balance = self.wins - self.losses
        self.means = self.scores.mean(axis=(4, 5))

    def rows(self) -> list[Row]:
        rows = []
        for (at, learner, cut), (place, representation) in product(_contests(), enumerate(REPRESENTATIONS)):
            measures = dict(zip(MEASURES, self.means[at][place].tolist(), strict=True))
            for measure, balance in zip(MEASURES, self.balance[at][place].tolist(), strict=True):
                measures[f"{measure}_wins_minus_losses"] = balance
            levels = {"learner": learner, "representation": representation.name, "terms": cut}
            rows.append(Row(", ".join(levels.values()), measures, levels))
        return rows

    def sections(self, samples: Mapping[str, int]) -> list[Section]:
        return [self._best(), self._transforms(), self._details(samples)]

    def gain(self, at: tuple[int, int], transform: str) -> Difference:
        """In F1, over every pair of representations that differ in just this transform."""
        without, with_it = pairs(transform)
        f1 = self.scores[at][:, _F1]
        tests = len(TRANSFORMS) * len(CUTS) * len(LEARNERS)
        return difference((f1[with_it] - f1[without]).mean(axis=(0, 1)), _OVERLAP, tests)

    def _best(self) -> Section:
        rows, leaders = [], []
        for at, learner, cut in _contests():
            f1, totals = self.means[at][:, _F1], self.balance[at].sum(axis=1)
            best = np.lexsort((f1, totals))[-1]
            name, by_fold = REPRESENTATIONS[best].name, self.scores[at][:, _F1].mean(axis=1)
            gaps = (difference(by_fold[best] - other, _OVERLAP, len(by_fold) - 1) for other in by_fold)
            beaten = sum(gap.is_win for gap in gaps)
            figures = signed(totals[best]), figure(f1[best]), points(f1[best] - f1.min())
            rows.append([f"{learner}, {cut}", name, *figures, str(beaten), f"{self.wins[at].sum():,}"])
            leaders.append(_Leader(learner, cut, name, by_fold[best], beaten))
        columns = ["Learner", "Leader", "Wins − losses", "F1", "Points over the worst", "Clearly beats", "All wins"]
        text = (
            "A win is a better score than another representation’s, on one category and measure, by the corrected "
            "resampled t-test at p = 0.05. Among so many tests a few wins are luck, so “clearly beats” tests mean F1 "
            "and allows for the number of rivals. The fewer wins in all, the less a learner cares how words are "
            "weighed. In a name, m is stemmed, norm is normalised, and 01 is presence alone."
        )
        table = Table("By learner", columns, rows)
        return Section("The leading representations", text, tables=[table], conclusions=_highest(leaders))

    def _transforms(self) -> Section:
        charts, tables, said = [], [], []
        for transform in TRANSFORMS:
            without, with_it = pairs(transform)
            effects = (self.balance[:, :, with_it] - self.balance[:, :, without]).sum(axis=2)
            totals = dict(zip(CUTS, effects.sum(axis=2).tolist(), strict=True))
            charts.append(Chart(f"What {transform} adds to wins minus losses", list(LEARNERS), totals, kind="bars"))
            gains = {(learner, cut): self.gain(at, transform) for at, learner, cut in _contests()}
            rows = [
                [f"{learner}, {cut}", *map(signed, effects[at].tolist()), *judgement(gains[learner, cut])]
                for at, learner, cut in _contests()
            ]
            columns = ["Learner", *MEASURES.values(), "Gain in F1, in points", "p", "Verdict"]
            tables.append(Table(f"What {transform} adds to each measure’s wins minus losses, and to F1", columns, rows))
            said.append(_sentence(transform, gains))
        text = (
            "Each figure is wins minus losses with the transform, less the same without it, over the pairs of "
            "representations that differ in nothing else. The verdict tests the mean gain in F1, and allows for the "
            "number of tests."
        )
        return Section("The effect of each transform", text, on_one_scale(charts), tables, said)

    def _details(self, samples: Mapping[str, int]) -> Section:
        tables = []
        for number, cut in enumerate(CUTS):
            totals, f1 = self.balance[number].sum(axis=2).T, self.means[number, :, :, _F1].T
            rows = [
                [each.name, *(f"{signed(total)} ({figure(mean)})" for total, mean in zip(*figures, strict=True))]
                for each, *figures in zip(REPRESENTATIONS, totals, f1, strict=True)
            ]
            tables.append(Table(f"Wins minus losses (and F1) with {cut}", ["Representation", *LEARNERS], rows, True))
        by_category = self.scores[:, :, :, _F1].mean(axis=(0, 2, 4)).T
        rows = [
            [name, str(size), *map(figure, f1)] for (name, size), f1 in zip(samples.items(), by_category, strict=True)
        ]
        tables.append(Table("Mean F1 by category", ["Category", "Articles", *LEARNERS], rows, True))
        return Section("In detail", tables=tables)


def pairs(transform: str) -> tuple[list[int], list[int]]:
    """Representations without the transform, and their counterparts with it."""
    field, off, on = TRANSFORMS[transform]
    counterparts = {
        place: replace(each, **{field: on}) for place, each in enumerate(REPRESENTATIONS) if getattr(each, field) == off
    }
    without = [place for place, counterpart in counterparts.items() if counterpart in REPRESENTATIONS]
    return without, [REPRESENTATIONS.index(counterparts[place]) for place in without]


def _contests() -> Iterator[tuple[tuple[int, int], str, str]]:
    for (number, learner), (cut, terms) in product(enumerate(LEARNERS), enumerate(CUTS)):
        yield (cut, number), learner, terms


def _highest(leaders: Sequence[_Leader]) -> list[str]:
    top = max(leaders, key=lambda leader: leader.f1_by_fold.mean())
    level = {
        rival.learner: None
        for rival in leaders
        if rival.learner != top.learner
        and not difference(top.f1_by_fold - rival.f1_by_fold, _OVERLAP, len(leaders) - 1).is_win
    }
    others = f"that learner’s {len(REPRESENTATIONS) - 1} other representations"
    return [
        f"With each learner on its leading representation, {top.learner} scored highest: a mean F1 of "
        f"{figure(top.f1_by_fold.mean())}, on {top.representation} with {top.cut}. "
        + (f"Its lead over {listed(list(level))} could be noise." if level else "It clearly beats the other learners."),
        f"That representation clearly beats {top.beaten or 'none'} of {others}.",
    ]


def _sentence(transform: str, gains: Mapping[tuple[str, str], Difference]) -> str:
    clauses = []
    for verb, sign in (("helps", 1), ("hurts", -1)):
        names = []
        for learner in LEARNERS:
            if cuts := [cut for cut in CUTS if gains[learner, cut].is_clear and sign * gains[learner, cut].gain > 0]:
                names.append(learner if len(cuts) == len(CUTS) else f"{learner} (with {cuts[0]})")
        if names:
            clauses.append(f"clearly {verb} {listed(names, len(LEARNERS))}")
    return f"Using {transform} {', and '.join(clauses) or 'makes no clear difference to any learner'}."

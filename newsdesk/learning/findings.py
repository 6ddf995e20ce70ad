"""What cross-validation found, stored with a version so that no page has to work it out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from typing import TYPE_CHECKING, NamedTuple

import classifier
from newsdesk.learning.examples import DeskCorpus
from newsdesk.learning.models import CategoryReport, Doubt, Reaffirmation
from newsdesk.review.models import Decision
from newsdesk.suggesting.models import ModelVersion

if TYPE_CHECKING:
    from numpy.typing import NDArray

THRESHOLDS = tuple(percent / 100 for percent in range(1, 100))
MOST_CONFUSIONS = 8
MOST_DOUBTED = 300
UNLIKELY, LIKELY, SURE = 0.02, 0.5, 0.9
# With fewer examples, a model's doubt says more about the model.
EXAMPLES_TO_DOUBT = 10


class _Doubt(NamedTuple):
    strength: float
    row: int
    key: str
    chosen: bool


def store_findings(version: ModelVersion, model: "classifier.Model", corpus: DeskCorpus) -> None:
    import numpy as np

    out_of_fold = model.out_of_fold
    assert out_of_fold, "only a model that was just trained has findings"
    instead_of, lost_to = _confusions(corpus, out_of_fold.suggested_keys())
    reports, missing, misplaced = [], [], []
    for key, chosen, passed_over in _sides(corpus):
        confidence, tally = out_of_fold.column(key), model.estimate.categories[key]
        reached = [len(side) - np.searchsorted(np.sort(confidence[side]), THRESHOLDS) for side in (chosen, passed_over)]
        reports.append(
            CategoryReport(
                version=version,
                category_key=key,
                right=tally.right,
                wrong=tally.wrong,
                missed=tally.missed,
                suggested_instead_of=dict(instead_of[key].most_common(MOST_CONFUSIONS)),
                lost_to=dict(lost_to[key].most_common(MOST_CONFUSIONS)),
                reached=np.column_stack(reached).tolist(),
            )
        )
        if tally.examples >= EXAMPLES_TO_DOUBT:
            likely = passed_over[confidence[passed_over] >= LIKELY]
            missing += [_Doubt(float(confidence[row]), row, key, False) for row in likely.tolist()]
            # A model that often misses the category is weak evidence against a person who chose it.
            unlikely = chosen[confidence[chosen] <= UNLIKELY] if tally.recall >= 0.5 else chosen[:0]
            misplaced += [_Doubt(tally.recall, row, key, True) for row in unlikely.tolist()]
    CategoryReport.objects.bulk_create(reports)
    _store_doubts(version, corpus, _strong(missing, misplaced, corpus))


def _strong(missing: list[_Doubt], misplaced: list[_Doubt], corpus: DeskCorpus) -> list[_Doubt]:
    """A category surely missing, one chosen in place of a likely one, or an unlikely one beside others."""
    with_misplaced, with_missing = Counter(doubt.row for doubt in misplaced), {doubt.row for doubt in missing}
    return [doubt for doubt in missing if doubt.strength >= SURE or doubt.row in with_misplaced] + [
        doubt
        for doubt in misplaced
        if doubt.row in with_missing
        or (doubt.strength >= SURE and len(corpus.examples[doubt.row].categories) > with_misplaced[doubt.row])
    ]


def _store_doubts(version: ModelVersion, corpus: DeskCorpus, doubts: list[_Doubt]) -> None:
    settled = set(Reaffirmation.objects.filter(decision__desk=version.desk_id).values_list("pk", flat=True))
    by_decision = defaultdict(list)
    for doubt in doubts:
        if (decision_id := corpus.origins[doubt.row].decision_id) not in settled:
            by_decision[decision_id].append(doubt)
    strongest = nlargest(MOST_DOUBTED, by_decision, key=lambda pk: max(by_decision[pk]).strength)
    # An import may have been undone while the model trained.
    strongest = list(Decision.objects.filter(pk__in=strongest).order_by("pk").values_list("pk", flat=True))
    Doubt.objects.bulk_create(
        Doubt(version=version, decision_id=pk, category_key=doubt.key, chosen=doubt.chosen, strength=doubt.strength)
        for pk in strongest
        for doubt in by_decision[pk]
    )
    Doubt.objects.filter(version__desk=version.desk_id).exclude(version=version).delete()


def _sides(corpus: DeskCorpus) -> Iterator[tuple[str, "NDArray", "NDArray"]]:
    """For each learned category, the rows of the examples that people filed under it, and of those they did not."""
    import numpy as np

    parents = {category.key: category.parent for category in corpus.categories}
    chosen, implied, by_unknown = defaultdict(list), defaultdict(list), defaultdict(list)
    for row, example in enumerate(corpus.examples):
        by_unknown[example.unknown].append(row)
        for key in example.categories:
            chosen[key].append(row)
            implied[parents[key]].append(row)
    unknown_rows = {keys: np.array(rows) for keys, rows in by_unknown.items()}
    for key in sorted(chosen):
        passed_over = np.ones(len(corpus.examples), bool)
        passed_over[chosen[key] + implied[key]] = False
        for rows in (rows for keys, rows in unknown_rows.items() if key in keys):
            passed_over[rows] = False
        yield key, np.array(chosen[key]), np.flatnonzero(passed_over)


def _confusions(
    corpus: DeskCorpus, suggestions: list[frozenset[str]]
) -> tuple[defaultdict[str, Counter[str]], defaultdict[str, Counter[str]]]:
    instead_of: defaultdict[str, Counter[str]] = defaultdict(Counter)
    lost_to: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example, suggested in zip(corpus.examples, suggestions, strict=True):
        for wrong in suggested - example.categories - example.unknown:
            for missed in example.categories - suggested:
                instead_of[wrong][missed] += 1
                lost_to[missed][wrong] += 1
    return instead_of, lost_to

"""What cross-validation found, stored with a version so that no page has to work it out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from typing import TYPE_CHECKING

import classifier
from newsdesk.learning.examples import DeskCorpus
from newsdesk.learning.models import CategoryReport, Doubt, Reaffirmation
from newsdesk.suggesting.models import ModelVersion

if TYPE_CHECKING:
    from numpy.typing import NDArray

THRESHOLDS = tuple(percent / 100 for percent in range(1, 100))
MOST_CONFUSIONS = 8
MOST_DOUBTS = 500
# How sure the model must be that a category is missing, or that a chosen one does not belong.
SURE_IT_IS_MISSING = 0.9
SURE_IT_IS_WRONG = 0.98
# With fewer examples, a model's doubt says more about the model.
EXAMPLES_TO_DOUBT = 10


def store_findings(version: ModelVersion, model: "classifier.Model", corpus: DeskCorpus) -> None:
    import numpy as np

    out_of_fold = model.out_of_fold
    assert out_of_fold, "only a model that was just trained has findings"
    instead_of, lost_to = _confusions(corpus, out_of_fold.suggested_keys())
    reports, doubts = [], []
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
            missing = passed_over[confidence[passed_over] >= SURE_IT_IS_MISSING]
            doubts += [(float(confidence[row]), row, key, False) for row in missing.tolist()]
            # A category that the model seldom finds would be doubted everywhere.
            if tally.recall >= 0.5:
                wrong = chosen[confidence[chosen] <= 1 - SURE_IT_IS_WRONG]
                doubts += [(1 - float(confidence[row]), row, key, True) for row in wrong.tolist()]
    CategoryReport.objects.bulk_create(reports)
    _store_doubts(version, corpus, doubts)


def _store_doubts(version: ModelVersion, corpus: DeskCorpus, doubts: list[tuple[float, int, str, bool]]) -> None:
    settled = set(Reaffirmation.objects.filter(decision__desk=version.desk_id).values_list("pk", flat=True))
    strongest = nlargest(
        MOST_DOUBTS, (doubt for doubt in doubts if corpus.origins[doubt[1]].decision_id not in settled)
    )
    Doubt.objects.bulk_create(
        Doubt(
            version=version,
            decision_id=corpus.origins[row].decision_id,
            category_key=key,
            chosen=chosen,
            strength=strength,
        )
        for strength, row, key, chosen in strongest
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
        for rows in (chosen[key], implied[key], *(rows for keys, rows in unknown_rows.items() if key in keys)):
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

"""The measures of multi-label classification, with scikit-learn's definitions."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import metrics

from classifier.dataset import Dataset, key_table
from classifier.estimates import Tally
from classifier.inputs import Category, Example

MEASURES = {
    "micro_precision": "Micro precision",
    "micro_recall": "Micro recall",
    "micro_f1": "Micro F1",
    "micro_f2": "Micro F2",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro F1",
    "macro_f2": "Macro F2",
    "hamming_loss": "Hamming loss",
    "example_precision": "Example precision",
    "example_recall": "Example recall",
    "example_f1": "Example F1",
    "example_accuracy": "Example accuracy",
    "exact": "Exactly right",
    "at_least_one_right": "At least one right",
    "nothing_suggested": "Nothing suggested",
}


@dataclass(frozen=True, slots=True)
class Evaluation:
    articles: int
    measures: Mapping[str, float]
    """A value for each of `MEASURES`."""
    categories: Mapping[str, Tally]
    """Every category that was true or suggested at least once."""


@dataclass(frozen=True, slots=True)
class Archive:
    """How an archive is labelled (Tsoumakas and Katakis 2007)."""

    articles: int
    categories: int
    cardinality: float
    density: float
    distinct_sets: int


def measure(examples: Sequence[Example], suggested: Sequence[Set[str]]) -> Evaluation:
    """Compare people's categories with the suggested ones. An example's unknown categories do not count."""
    true_sets, suggested_sets = [example.categories for example in examples], list(map(frozenset, suggested))
    columns = _columns([*true_sets, *suggested_sets])
    truth, unknown = key_table(true_sets, columns), key_table([example.unknown for example in examples], columns)
    return _measure_tables(truth, key_table(suggested_sets, columns), truth | ~unknown, [c.key for c in columns])


def measure_rows(dataset: Dataset, rows: NDArray, suggested: NDArray) -> Evaluation:
    """The same for a table with a row for each of these `rows`. Categories that the archive never uses are left out."""
    used = np.flatnonzero(dataset.labels.any(axis=0))
    cells, keys = np.ix_(rows, used), [dataset.categories[column].key for column in used]
    return _measure_tables(dataset.labels[cells], suggested[:, used], dataset.known[cells], keys)


def describe(examples: Sequence[Example]) -> Archive:
    true_sets = [example.categories for example in examples]
    return describe_table(key_table(true_sets, _columns(true_sets)))


def micro_f(truth: NDArray, suggested: NDArray, known: NDArray, beta: float = 1.0) -> float:
    """One figure alone, for the many small parts of a split."""
    return float(
        f_score((truth & suggested).sum(), (~truth & suggested & known).sum(), (truth & ~suggested).sum(), beta)
    )


def f_score(right: NDArray, wrong: NDArray, missed: NDArray, beta: float = 1.0) -> NDArray:
    """F-beta from counts, or 0 where there are none."""
    gained = (1 + beta**2) * right
    return gained / np.maximum(gained + beta**2 * missed + wrong, 1e-9)


def describe_table(truth: NDArray) -> Archive:
    used, cardinality = int(truth.any(axis=0).sum()), float(truth.sum() / max(1, len(truth)))
    distinct = len({row.tobytes() for row in np.packbits(truth, axis=1)})
    return Archive(len(truth), used, cardinality, cardinality / max(1, used), distinct)


def _measure_tables(truth: NDArray, suggested: NDArray, known: NDArray, keys: Sequence[str]) -> Evaluation:
    """Compare two articles x categories tables, wherever the truth is `known`.

    Macro means are over the categories, and example means over the articles, that have a true label.
    """
    chosen = suggested & known
    true_sets, chosen_sets = _indicator(truth), _indicator(chosen)
    (_, wrong), (missed, right) = metrics.multilabel_confusion_matrix(true_sets, chosen_sets).transpose(1, 2, 0)
    values = dict.fromkeys(MEASURES, 0.0)
    if truth.any():
        filed = np.flatnonzero(truth.any(axis=1))
        filed_sets = true_sets[filed], chosen_sets[filed]
        values |= _averages("micro", true_sets, chosen_sets, average="micro")
        values |= _averages("macro", true_sets, chosen_sets, average="macro", labels=np.flatnonzero(right + missed))
        values |= _averages("example", *filed_sets, average="samples")
        values["example_accuracy"] = metrics.jaccard_score(*filed_sets, average="samples", zero_division=0)
        values["at_least_one_right"] = (truth & chosen).any(axis=1)[filed].mean()
    values["hamming_loss"] = (wrong.sum() + missed.sum()) / max(1, known.sum())
    values["exact"] = metrics.accuracy_score(true_sets, chosen_sets)
    values["nothing_suggested"] = 1 - suggested.any(axis=1).mean()
    tallies = zip(keys, map(Tally, right.tolist(), wrong.tolist(), missed.tolist()), strict=False)
    return Evaluation(
        len(truth),
        {name: float(values[name]) for name in MEASURES},
        {key: tally for key, tally in tallies if tally.examples or tally.wrong},
    )


def _columns(sets: Sequence[frozenset[str]]) -> list[Category]:
    return [Category(key, key) for key in sorted({key for keys in sets for key in keys})]


def _indicator(table: NDArray) -> sparse.csr_array:
    # With one column, scikit-learn would see a binary problem and score its "no" as a second category.
    return sparse.csr_array(np.pad(table, ((0, 0), (0, 2))), dtype=np.int8)


def _averages(prefix: str, truth: sparse.csr_array, chosen: sparse.csr_array, **how: object) -> dict[str, float]:
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, chosen, zero_division=0, **how)
    f2 = metrics.fbeta_score(truth, chosen, beta=2, zero_division=0, **how)
    return {f"{prefix}_precision": precision, f"{prefix}_recall": recall, f"{prefix}_f1": f1, f"{prefix}_f2": f2}

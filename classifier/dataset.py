"""Examples as arrays: read once, then split and fitted as often as needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifier.counting import MIN_PHRASE_DOCUMENTS, count_terms
from classifier.counts import Counts, Lexicon
from classifier.inputs import Category, Document, Example, Report
from classifier.settings import Settings
from classifier.words import analyzer

MOST_TERMS = 120_000


@dataclass(frozen=True)
class Dataset:
    counts: Counts
    lexicon: Lexicon
    categories: tuple[Category, ...]
    """The whole tree. `labels` and `known` have a column for each."""
    name_terms: Mapping[str, tuple[str, ...]]
    """The terms in each category's name, by its key."""
    labels: NDArray
    """How each example was filed, without the parents that its children imply."""
    known: NDArray
    weights: NDArray
    groups: NDArray
    times: NDArray
    """Each example's place in the order of publication; undated examples keep their order, before the rest."""
    dated: NDArray
    """One date on every example, such as the day of an export, counts as none."""
    sources: NDArray

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: NDArray) -> Self:
        by_row = ("labels", "known", "weights", "groups", "times", "dated", "sources")
        return replace(self, counts=self.counts.take(rows), **{name: getattr(self, name)[rows] for name in by_row})

    def with_common_terms(self, min_documents: int) -> Self:
        """Without the terms that too few examples hold, unless they name a category."""
        frequencies = self.counts.frequencies()
        frequencies[self.names().terms] += len(self) + min_documents
        kept = np.flatnonzero(frequencies >= min_documents)
        phrase = np.array([" " in self.lexicon.terms[term] for term in kept.tolist()], bool)
        kept = kept[~phrase | (frequencies[kept] >= MIN_PHRASE_DOCUMENTS)]
        kept = np.sort(kept[np.argsort(-frequencies[kept], kind="stable")[:MOST_TERMS]])
        return replace(self, counts=self.counts.keep(kept), lexicon=self.lexicon.keep(kept))

    def with_used_categories(self) -> Self:
        """Only the categories that get a link: those that some example was filed under."""
        used = np.flatnonzero(self.labels.any(axis=0))
        categories = tuple(self.categories[column] for column in used)
        return replace(self, categories=categories, labels=self.labels[:, used], known=self.known[:, used])

    def names(self) -> Counts:
        """Each category's name, counted as a headline."""
        wanted = {term for terms in self.name_terms.values() for term in terms}
        numbers = {term: number for number, term in enumerate(self.lexicon.terms) if term in wanted}
        rows = [sorted({numbers[t] for t in self.name_terms.get(c.key, ()) if t in numbers}) for c in self.categories]
        terms = np.array([term for row in rows for term in row], np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return Counts(starts, terms, np.ones((3, len(terms)), np.uint8), self.counts.width)

    def targets(self) -> tuple[NDArray, NDArray]:
        """What each link learns from, and where that is known: a parent learns from its children's examples too."""
        targets, known = self.labels.copy(), self.known.copy()
        for child, parent in enumerate(parent_columns(self.categories)):
            if parent >= 0:
                targets[:, parent] |= self.labels[:, child]
        return targets, known | targets

    def label_sets(self) -> list[frozenset[str]]:
        return key_sets(self.labels, self.categories)


def key_sets(table: NDArray, categories: Sequence[Category]) -> list[frozenset[str]]:
    rows, columns = np.nonzero(table)
    keys = [categories[column].key for column in columns.tolist()]
    return [frozenset(keys[start:end]) for start, end in pairwise(np.searchsorted(rows, np.arange(len(table) + 1)))]


def parent_columns(categories: Sequence[Category]) -> NDArray:
    """The position of each category's parent, or -1."""
    columns = {category.key: column for column, category in enumerate(categories)}
    return np.array([columns.get(category.parent or "", -1) for category in categories], int)


def prepare(
    examples: Sequence[Example],
    categories: Sequence[Category],
    settings: Settings,
    progress: Report = lambda share: None,
) -> Dataset:
    """Read the examples. Labels that name none of `categories` are ignored."""
    tree = tuple({category.key: category for category in categories}.values())
    examples = list(examples)
    documents = [*(example.document for example in examples), *(Document(category.name) for category in tree)]
    counts, lexicon = count_terms(documents, settings, progress)
    # The names were read only so that the lexicon has their words, even where no example does.
    counts = counts.first(len(examples))
    labels = key_table([example.categories for example in examples], tree)
    known = ~key_table([example.unknown for example in examples], tree) | labels
    for child, parent in enumerate(parent_columns(tree)):
        if parent >= 0:
            labels[:, parent] &= ~labels[:, child]

    dates = [example.document.published for example in examples]
    moments = [date.replace(tzinfo=date.tzinfo or UTC).timestamp() if date else -np.inf for date in dates]
    first_rows: dict[str | int, int] = {}
    groups = [first_rows.setdefault(e.group if e.group is not None else row, row) for row, e in enumerate(examples)]
    return Dataset(
        counts,
        lexicon,
        tree,
        {category.key: analyzer(settings.language, settings.stemmer).terms(category.name) for category in tree},
        labels,
        known,
        weights=np.array([example.weight for example in examples], np.float32),
        groups=np.array(groups, int),
        times=np.argsort(np.argsort(moments, kind="stable")),
        dated=np.isfinite(moments) & (len(set(moments) - {-np.inf}) > 1),
        sources=np.array([example.document.source.strip() for example in examples], object),
    )


def key_table(keys: Sequence[frozenset[str]], categories: Sequence[Category]) -> NDArray:
    columns = {category.key: column for column, category in enumerate(categories)}
    distinct: dict[frozenset[str], int] = {}
    rows = [distinct.setdefault(row_keys, len(distinct)) for row_keys in keys]
    table = np.zeros((len(distinct), len(categories)), bool)
    for row, row_keys in enumerate(distinct):
        table[row, [columns[key] for key in row_keys if key in columns]] = True
    return table[rows]

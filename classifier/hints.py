"""Evidence besides the wording: a category's name, its company, its size and its trend."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifier.counts import Counts
from classifier.dataset import Dataset

TREND_PERIODS = 20
TREND_DECAY = 0.75
WHOLE_NAME = 0.99


@dataclass(frozen=True)
class Hints:
    names: sparse.csr_array
    """Terms x categories: the words of each name, with shares that add up to 1."""
    name_precision: NDArray
    name_recall: NDArray
    company: NDArray
    """Categories x categories: the log of how much more often than by chance two are chosen together."""
    sizes: NDArray
    alone: NDArray
    """How often each category is an article's only one."""

    @classmethod
    def fit(cls, counts: Counts, labels: NDArray, targets: NDArray, names: sparse.csr_array) -> Self:
        sizes = targets.sum(axis=0)
        named = counts.matrix(np.ones(len(counts.terms), np.float32)) @ names > WHOLE_NAME
        both = named.multiply(targets).sum(axis=0)
        chosen = sparse.csr_array(targets, dtype=np.float32)
        company = np.log(((chosen.T @ chosen).toarray() + 1) / (np.outer(sizes, sizes) / (len(targets) + 1) + 1))
        np.fill_diagonal(company, 0)
        single = labels.sum(axis=1) == 1
        return cls(
            names,
            name_precision=((both + 0.5) / (named.sum(axis=0) + 1.5)).astype(np.float32),
            name_recall=((both + 0.5 * (names.sum(axis=0) > 0)) / (sizes + 1)).astype(np.float32),
            company=company.astype(np.float32),
            sizes=sizes.astype(np.float32),
            alone=((targets[single].sum(axis=0) + single.sum() / (len(single) + 1)) / (sizes + 1)).astype(np.float32),
        )

    def name_mentions(self, counts: Counts) -> NDArray:
        """3 x documents x categories: the share of the name in the title, in the text, and how often it recurs."""
        cells = np.flatnonzero(self.names.indptr[counts.terms + 1] > self.names.indptr[counts.terms])
        title, _, text = counts.mentions[:, cells]
        values = np.concatenate([title > 0, text > 0, np.log(text, dtype=np.float32)])
        starts = np.searchsorted(cells, counts.starts[:-1]) + len(cells) * np.arange(3)[:, None]
        stacked = sparse.csr_array(
            (values, np.tile(counts.terms[cells], 3), np.append(starts, len(values)).astype(np.int32)),
            shape=(3 * len(counts), counts.width),
        )
        return (stacked @ self.names).toarray().reshape(3, len(counts), -1)


def name_shares(dataset: Dataset, names: Counts) -> sparse.csr_array:
    """Terms x categories: the words of each name, the rarer ones counting for more."""
    rarity = 1 + np.log((1 + len(dataset)) / (1 + dataset.counts.frequencies()[names.terms]))
    rows = names.rows()
    shares = rarity / np.bincount(rows, rarity)[rows]
    return names.matrix(shares.astype(np.float32)).T.tocsr()


def trends(dataset: Dataset, targets: NDArray, known: NDArray) -> tuple[NDArray, NDArray]:
    """The log of each category's recent rate over its usual one, before each period and after the last.

    Also returns each example's period. An example's trend rests on earlier examples alone, as a new article's does.
    """
    dated = np.flatnonzero(dataset.dated)
    periods = np.zeros(len(dataset), int)
    periods[dated[np.argsort(dataset.times[dated])]] = np.arange(len(dated)) * TREND_PERIODS // max(1, len(dated))
    usual = targets.sum(axis=0) / known.sum(axis=0)
    table = np.zeros((TREND_PERIODS + 1, targets.shape[1]), np.float32)
    chosen = filed = np.zeros(targets.shape[1])
    for period in range(TREND_PERIODS):
        rows = dated[periods[dated] == period]
        chosen = TREND_DECAY * chosen + targets[rows].sum(axis=0)
        filed = TREND_DECAY * filed + known[rows].sum(axis=0)
        table[period + 1] = np.log((chosen + 1) / (filed * usual + 1))
    return table, periods

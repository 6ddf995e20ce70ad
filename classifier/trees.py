"""Grows the rule trees on raw counts, so that each test reads "the title mentions wheat"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from classifier.counts import Counts
from classifier.forest import LEAF, Forest, Kind
from classifier.settings import Settings
from classifier.threads import side_by_side

BIG_SOURCE = 20
SHRINKAGE = 3
MOST_NEGATIVES = 20_000


def word_columns(counts: Counts) -> sparse.csr_array:
    """Documents x (3 x terms): the counts in the title, then those in the lead, then those in the text."""
    places = [counts.matrix(mentions).copy() for mentions in counts.mentions]
    for place in places:
        place.eliminate_zeros()
    return sparse.hstack(places, format="csr")


def best_columns(columns: sparse.csr_array, targets: NDArray, limit: int) -> list[NDArray]:
    """For each category, the columns whose presence goes with it most strongly, by chi-squared."""
    presence = sparse.csr_array((np.ones(columns.nnz, np.float32), columns.indices, columns.indptr), columns.shape)
    together = sparse.csr_array(targets.T, dtype=np.float32) @ presence
    frequencies, total = np.bincount(columns.indices, minlength=columns.shape[1]), len(targets)
    best = []
    for link, positives in enumerate(targets.sum(axis=0)):
        cells = slice(*together.indptr[link : link + 2])
        repeated = together.data[cells] >= min(2, positives)
        candidates, both = together.indices[cells][repeated], together.data[cells][repeated]
        excess = both - frequencies[candidates] * (positives / max(1, total))
        chi = excess / np.sqrt(frequencies[candidates] * (total + 1.0 - frequencies[candidates]))
        # Of equal columns the widest place wins, since it will match more new articles.
        order = np.lexsort((-candidates, -chi))[:limit]
        best.append(candidates[order[chi[order] > 0]])
    return best


@dataclass(frozen=True)
class Tree:
    """One link's tree. `asks` holds column numbers of the table that it was grown on."""

    asks: NDArray
    at_least: NDArray
    branches: NDArray
    matched: NDArray
    confirmed: NDArray
    rates: NDArray


def grow_tree(table: sparse.csc_array, target: NDArray, weights: NDArray, settings: Settings) -> Tree:
    """Grow a tree on the rows whose weight is above zero."""
    used = weights > 0
    positives, negatives = np.count_nonzero(target & used), np.count_nonzero(~target & used)
    if not (positives and negatives and table.nnz):
        total = positives + negatives
        return Tree(*map(np.array, ([LEAF], [1], [[0, 0]], [total], [positives], [positives / (total + 1)])))
    weights = weights * np.where(target, (negatives / positives) ** settings.tree_balance, 1)
    grower = DecisionTreeClassifier(
        criterion=settings.tree_criterion,
        max_leaf_nodes=settings.tree_leaves,
        min_samples_leaf=min(settings.leaf_size, max(1, positives // 2)),
        random_state=0,
    )
    grown = grower.fit(table, target, sample_weight=weights, check_input=False).tree_
    inner = grown.children_left >= 0
    branches = np.where(inner, [grown.children_left, grown.children_right], np.arange(grown.node_count)).T
    # Rounding up keeps "at least" true to the split, and the lowest count that does so is not known here.
    at_least = np.where(inner, np.floor(grown.threshold) + 1, 1).astype(np.uint8)
    leaves = grown.apply(table.tocsr())
    matched = np.bincount(leaves[used], minlength=grown.node_count)
    confirmed = np.bincount(leaves[used & target], minlength=grown.node_count)
    for node in np.flatnonzero(inner)[::-1]:
        matched[node], confirmed[node] = matched[branches[node]].sum(), confirmed[branches[node]].sum()
    rates = confirmed / matched
    for node in np.flatnonzero(inner):
        children = branches[node]
        rates[children] = (confirmed[children] + SHRINKAGE * rates[node]) / (matched[children] + SHRINKAGE)
    return Tree(np.where(inner, grown.feature, LEAF), at_least, branches, matched, confirmed, rates)


def grow_forest(
    counts: Counts,
    sources: NDArray,
    source_levels: NDArray,
    verdicts: NDArray,
    consulted: Sequence[NDArray],
    targets: NDArray,
    weights: NDArray,
    settings: Settings,
    progress: Callable[[float], None] = lambda share: None,
) -> Forest:
    """One tree for each column of `targets`. `source_levels` and `verdicts` should be out of fold."""
    words = word_columns(counts)
    best = best_columns(words, targets, settings.tree_features)
    wanted = np.unique(np.concatenate(best))
    big = np.flatnonzero(np.bincount(sources + 1)[1:] >= BIG_SOURCE) if settings.source == "name" else wanted[:0]
    links = np.arange(targets.shape[1])
    blocks = (words[:, wanted], sources[:, None] == big, source_levels, verdicts)
    table = sparse.hstack([sparse.csc_array(block, dtype=np.float32) for block in blocks], format="csc")
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    sizes = len(big), len(links), len(links)
    kinds = np.append(wanted // counts.width, np.repeat([Kind.SOURCE, Kind.SOURCE_RATE, Kind.VERDICT], sizes))
    subjects = np.concatenate([wanted % counts.width, big, links, links])
    first_rate = len(wanted) + len(big)

    def grow(link: int) -> tuple[Tree, NDArray]:
        columns = np.concatenate([
            np.searchsorted(wanted, best[link]),
            np.arange(len(wanted), first_rate),
            [first_rate + link] * (settings.source == "smoothed"),
            first_rate + len(links) + consulted[link],
        ]).astype(int)  # fmt: skip
        tree = grow_tree(table[:, columns], targets[:, link], weights[:, link], settings)
        return tree, np.append(columns, LEAF)[tree.asks]

    trees, asks = [], []
    for tree, asked in side_by_side(grow, links.tolist()):
        progress(len(trees) / len(links))
        trees.append(tree)
        asks.append(asked)
    return _planted(trees, np.concatenate(asks), kinds, subjects)


def _planted(trees: Sequence[Tree], asks: NDArray, kinds: NDArray, subjects: NDArray) -> Forest:
    tested = np.unique(asks[asks != LEAF])
    roots = np.cumsum([0, *(len(tree.asks) for tree in trees[:-1])])
    return Forest(
        kinds=kinds[tested],
        subjects=subjects[tested],
        roots=roots,
        asks=np.where(asks == LEAF, LEAF, np.searchsorted(tested, asks)),
        at_least=np.concatenate([tree.at_least for tree in trees]).astype(np.uint8),
        branches=np.concatenate([tree.branches + root for tree, root in zip(trees, roots, strict=True)]),
        matched=np.concatenate([tree.matched for tree in trees]),
        confirmed=np.concatenate([tree.confirmed for tree in trees]),
        rates=np.concatenate([tree.rates for tree in trees]).astype(np.float32),
    )

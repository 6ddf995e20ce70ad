"""Grows the rule trees on raw counts, so that each test reads "the title mentions wheat"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from classifier.counts import Counts
from classifier.forest import LEAF, Forest, Kind
from classifier.inputs import Report
from classifier.selection import best_columns, weightiest_columns, word_columns
from classifier.settings import Settings
from classifier.threads import side_by_side

BIG_SOURCE = 20
SHRINKAGE = 6
ENOUGH_TO_SPARE = 150


@dataclass(frozen=True)
class Guidance:
    """What the rest of training knows, and a tree is better for."""

    term_weights: sparse.csc_array
    """Terms x links: the wording's weights."""
    spare: NDArray
    """Examples that large categories keep out of their trees, to count the records on."""
    source_levels: NDArray
    """The examples' source levels as the finished model will see them, for counting the records."""


@dataclass(frozen=True)
class Tree:
    """One link's tree. `asks` holds column numbers of the table that it was grown on."""

    asks: NDArray
    at_least: NDArray
    branches: NDArray
    matched: NDArray
    confirmed: NDArray
    rates: NDArray


def grow_tree(
    table: sparse.csc_array,
    target: NDArray,
    weights: NDArray,
    settings: Settings,
    spare: NDArray | None = None,
    seen: sparse.csc_array | None = None,
) -> Tree:
    """Grow a tree on the rows whose weight is above zero, and count each node's record on `seen` (or `table`).

    The rows that grew a tree flatter it, so a large category's records are counted on the `spare` rows alone.
    """
    known = counted = weights > 0
    if spare is not None and np.count_nonzero(target & known) >= ENOUGH_TO_SPARE:
        weights, counted = weights * ~spare, known & spare
    positives, negatives = np.count_nonzero(weights[target]), np.count_nonzero(weights[~target])
    if positives and negatives and table.nnz:
        grower = DecisionTreeClassifier(
            criterion=settings.tree_criterion,
            max_leaf_nodes=settings.tree_leaves,
            min_samples_leaf=min(settings.leaf_size, max(1, positives // 2)),
            min_impurity_decrease=1e-7,
            random_state=0,
        )
        weights = weights * np.where(target, (negatives / positives) ** settings.tree_balance, 1)
        grown = grower.fit(table, target, sample_weight=weights, check_input=False).tree_
        asks = np.where(grown.children_left >= 0, grown.feature, LEAF)
        at_least = np.where(asks == LEAF, 1, np.floor(grown.threshold) + 1)
        branches = np.where(asks == LEAF, np.arange(len(asks)), [grown.children_left, grown.children_right]).T
        leaves = grown.apply((table if seen is None else seen).tocsr())
    else:
        asks, at_least, branches, leaves = (
            np.array([LEAF]),
            np.ones(1),
            np.zeros((1, 2), int),
            np.zeros(len(target), int),
        )

    splits = [(node, *branches[node].tolist()) for node in np.flatnonzero(asks != LEAF).tolist()]
    rows = (known, known & target, counted, counted & target)
    tallies = np.column_stack([np.bincount(leaves[chosen], minlength=len(asks)) for chosen in rows])
    for node, no, yes in reversed(splits):
        tallies[node] = tallies[no] + tallies[yes]
    totals, hits, matched, confirmed = tallies.T
    rates = hits / (totals + 1)
    for node, *children in splits:
        for child in children:
            rates[child] = (hits[child] + SHRINKAGE * rates[node]) / (totals[child] + SHRINKAGE)
    return Tree(asks, at_least, branches, matched, confirmed, rates)


def grow_forest(
    counts: Counts,
    sources: NDArray,
    source_levels: NDArray,
    verdicts: NDArray,
    consulted: Sequence[NDArray],
    targets: NDArray,
    weights: NDArray,
    settings: Settings,
    progress: Report = lambda share: None,
    guidance: Guidance | None = None,
) -> Forest:
    """One tree for each column of `targets`. `source_levels` and `verdicts` should be out of fold."""
    words, links = word_columns(counts), np.arange(targets.shape[1])
    if guidance:
        best = weightiest_columns(words, targets, settings.tree_features, guidance.term_weights)
    else:
        best = best_columns(words, targets, settings.tree_features)
    wanted = np.unique(np.concatenate(best))
    big = np.flatnonzero(np.bincount(sources + 1)[1:] >= BIG_SOURCE) if settings.source == "name" else wanted[:0]
    final_levels = guidance.source_levels if guidance else source_levels
    # A test must be one that some source passes in the finished model.
    source_levels = np.minimum(source_levels, final_levels.max(axis=0, initial=0))
    blocks = (words[:, wanted], sources[:, None] == big, source_levels, verdicts, final_levels)
    table = sparse.hstack([sparse.csc_array(block, dtype=np.float32) for block in blocks], format="csc")
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    sizes = len(big), len(links), len(links)
    kinds = np.append(wanted // counts.width, np.repeat([Kind.SOURCE, Kind.SOURCE_RATE, Kind.VERDICT], sizes))
    subjects = np.concatenate([wanted % counts.width, big, links, links])
    first_level = len(wanted) + len(big)

    def grow(link: int) -> tuple[Tree, NDArray]:
        own_words, named = np.searchsorted(wanted, best[link]), np.arange(len(wanted), first_level)
        columns = np.concatenate([own_words, named, first_level + len(links) + consulted[link]]).astype(int)
        seen = None
        if settings.source == "smoothed" and source_levels[:, link].any():
            seen = table[:, np.append(columns, first_level + 2 * len(links) + link)]
            columns = np.append(columns, first_level + link)
        spare = guidance.spare if guidance else None
        tree = grow_tree(table[:, columns], targets[:, link].copy(), weights[:, link].copy(), settings, spare, seen)
        return tree, np.append(columns, LEAF)[tree.asks]

    trees: list[Tree] = []
    asks = []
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

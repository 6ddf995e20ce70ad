"""How large the rule trees are."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from classifier.forest import LEAF, Forest


@dataclass(frozen=True, slots=True)
class TreeSizes:
    """Totals over some trees."""

    trees: int = 0
    nodes: int = 0
    inputs: int = 0
    """The different words, sources and categories that each tree asks about."""

    @classmethod
    def of(cls, forest: Forest) -> Self:
        trees = np.split(forest.asks, forest.roots[1:])
        return cls(len(trees), len(forest.asks), sum(len(set(asks.tolist()) - {LEAF}) for asks in trees))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.trees + other.trees, self.nodes + other.nodes, self.inputs + other.inputs)

    @property
    def nodes_per_tree(self) -> float:
        return self.nodes / max(1, self.trees)

    @property
    def inputs_per_tree(self) -> float:
        return self.inputs / max(1, self.trees)

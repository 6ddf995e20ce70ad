"""The classifier's trees, chain and source rates, put together as the thesis does."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifier.chain import chain_inputs
from classifier.dataset import Dataset
from classifier.evaluation.sizes import TreeSizes
from classifier.forest import Forest
from classifier.lab.recipes import Recipe
from classifier.sources import SourceNumbers, SourceRates
from classifier.trees import grow_forest


@dataclass(frozen=True)
class RuleChain:
    forest: Forest
    number_sources: SourceNumbers
    source_rates: SourceRates

    @classmethod
    def fit(cls, dataset: Dataset, targets: NDArray, known: NDArray, recipe: Recipe) -> Self:
        """Each tree learns from the true earlier labels, as in Read's chains."""
        number_sources = SourceNumbers.of_largest(dataset.sources.tolist() if recipe.source != "none" else [])
        sources = number_sources(dataset.sources.tolist())
        rates = SourceRates.fit(number_sources.names, sources, targets, known, recipe.smoothing)
        consulted = chain_inputs(targets, recipe.chain_inputs)
        weights = known * dataset.weights[:, None]
        forest = grow_forest(
            dataset.counts, sources, rates.levels[sources], targets, consulted, targets, weights, recipe.tree_settings
        )
        return cls(forest, number_sources, rates)

    def rates(self, dataset: Dataset) -> NDArray:
        """Articles x links: the category's share of the leaf that the article reaches."""
        forest = self.forest
        inputs = forest.inputs(dataset.counts, self.number_sources(dataset.sources.tolist()), self.source_rates)
        rates = np.zeros((len(dataset), len(forest.roots)))
        unsettled = np.arange(len(dataset))
        # A link consults only earlier ones, so each pass settles at least one more.
        while len(unsettled):
            links = np.tile(np.arange(len(forest.roots)), (len(unsettled), 1))
            leaves = forest.walk(inputs[unsettled], links)
            rates[unsettled] = forest.confirmed[leaves] / np.maximum(1, forest.matched[leaves])
            unsettled = forest.set_verdicts(inputs, says_yes(rates))
        return rates

    @property
    def sizes(self) -> TreeSizes:
        return TreeSizes.of(self.forest)


def says_yes(rates: NDArray) -> NDArray:
    return rates > 0.5

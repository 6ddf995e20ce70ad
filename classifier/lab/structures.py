"""Three ways to decide with rule chains: flat, top-down and stepwise."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from classifier.dataset import Dataset, parent_columns
from classifier.evaluation.sizes import TreeSizes
from classifier.evaluation.splits import Split
from classifier.evaluation.validation import Outcome
from classifier.lab.recipes import Reach, Recipe
from classifier.lab.rule_chain import RuleChain, says_yes
from classifier.lab.texts import Texts

STEPS: tuple[Reach, ...] = ("title", "500", "all")
SURE = 0.9


def attempt(texts: Texts, recipe: Recipe, split: Split) -> Outcome:
    """Learn from one side of the split, and suggest for the other."""
    outcome = {"flat": _flat, "top-down": _top_down, "stepwise": _stepwise}[recipe.structure](texts, recipe, split)
    return replace(outcome, suggested=_without_implied_parents(outcome.suggested, texts.dataset))


def _flat(texts: Texts, recipe: Recipe, split: Split) -> Outcome:
    rates, sizes = _flat_rates(texts, recipe, split)
    return Outcome(says_yes(rates), sizes)


def _stepwise(texts: Texts, recipe: Recipe, split: Split) -> Outcome:
    """Read on, as an editor does, only while no category is sure (the thesis proposes this in 6.2.2)."""
    suggested = np.zeros_like(texts.dataset.labels[split.test])
    unsettled, total, settled = np.ones(len(split.test), bool), TreeSizes(), {}
    for step in STEPS:
        rates, sizes = _flat_rates(texts, replace(recipe, text=step), split)
        stops = unsettled & ((rates >= SURE).any(axis=1) | (step == STEPS[-1]))
        suggested[stops] = says_yes(rates[stops])
        unsettled &= ~stops
        total += sizes
        settled["settled", step] = int(stops.sum())
    return Outcome(suggested, total, Counter(settled))


def _top_down(texts: Texts, recipe: Recipe, split: Split) -> Outcome:
    """A child learns only against its siblings, and is asked only when its parent says yes."""
    train, test = _sides(texts, recipe, split)
    parents, (targets, _) = parent_columns(train.categories), train.targets()
    rates, total = _rates(train, test, (parents < 0) & targets.any(axis=0), recipe)
    passed = says_yes(rates)
    suggested, counted = passed & train.labels.any(axis=0), Counter[tuple[str, str]]()
    for parent in np.unique(parents[parents >= 0]):
        family = train.take(np.flatnonzero(targets[:, parent]))
        rates, sizes = _rates(family, test, (parents == parent) & family.labels.any(axis=0), recipe)
        suggested |= says_yes(rates) & passed[:, [parent]]
        total += sizes
        true_children, key = test.labels & (parents == parent), train.categories[parent].key
        blocked = true_children & ~passed[:, [parent]]
        counted["children", key] = int(true_children.sum())
        counted["blocked", key] = int(blocked.sum())
        counted["lost", key] = int((blocked & says_yes(rates)).sum())
    return Outcome(suggested, total, counted)


def _flat_rates(texts: Texts, recipe: Recipe, split: Split) -> tuple[NDArray, TreeSizes]:
    train, test = _sides(texts, recipe, split)
    return _rates(train, test, train.labels.sum(axis=0) > 0, recipe)


def _sides(texts: Texts, recipe: Recipe, split: Split) -> tuple[Dataset, Dataset]:
    weighed = replace(texts.dataset, counts=texts.weighed(recipe, split.train))
    return weighed.take(split.train), weighed.take(split.test)


def _rates(train: Dataset, test: Dataset, linked: NDArray, recipe: Recipe) -> tuple[NDArray, TreeSizes]:
    """From a chain over the `linked` categories; any other has 0."""
    rates = np.zeros(test.labels.shape)
    if not linked.any():
        return rates, TreeSizes()
    targets, known = train.targets()
    chain = RuleChain.fit(train, targets[:, linked], known[:, linked], recipe)
    rates[:, linked] = chain.rates(test)
    return rates, chain.sizes


def _without_implied_parents(suggested: NDArray, dataset: Dataset) -> NDArray:
    for child, parent in enumerate(parent_columns(dataset.categories)):
        if parent >= 0:
            suggested[:, parent] &= ~suggested[:, child]
    return suggested

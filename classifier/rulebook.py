"""Reads the trees' nodes as rules."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from classifier.conditions import CategoryCondition, Condition, SourceCondition, WordCondition, with_condition
from classifier.forest import LEAF, Kind, strength, supporting
from classifier.links import Links
from classifier.rules import Rule, TreeNode

BREVITY = 0.02
"""How much stronger a rule must be to be worth one more present condition."""
BREVITY_OF_ABSENCE = 0.005


class Rulebook:
    def __init__(self, links: Links) -> None:
        self._links, self._forest = links, links.forest
        self._rules: dict[int, Rule] = {}
        self.terms: dict[str, int] = {}
        """The term of each word that a rule has named so far."""

    @cached_property
    def _summary(self) -> tuple[NDArray, NDArray]:
        """For each node, whether it supports its category, and the best supporting node on its path or -1."""
        forest = self._forest
        usual = np.repeat(
            forest.confirmed[forest.roots] / np.maximum(1, forest.matched[forest.roots]),
            np.diff(forest.roots, append=len(forest.asks)),
        )
        supports = supporting(forest.matched, forest.confirmed, usual)
        merit = strength(forest.matched, forest.confirmed)
        best, level = np.full(len(supports), -1), forest.roots
        present, absent = np.zeros(len(supports), int), np.zeros(len(supports), int)
        supports[level] = False
        while len(inner := level[forest.asks[level] != LEAF]):
            level, above = forest.branches[inner].ravel(), np.repeat(inner, 2)
            passed = np.tile([0, 1], len(inner))
            present[level], absent[level] = present[above] + passed, absent[above] + 1 - passed
            supports[level] &= present[level] > 0
            merit[level] -= BREVITY * present[level] + BREVITY_OF_ABSENCE * absent[level]
            better = supports[level] & ((best[above] < 0) | (merit[level] > merit[best[above]]))
            best[level] = np.where(better, level, best[above])
        return supports, best

    def best_nodes(self, leaves: NDArray) -> NDArray:
        """Where each path is best cut off, or -1 if no node on it gives support."""
        return self._summary[1][leaves]

    def rule(self, node: int) -> Rule:
        """The path to a node, with repeated tests merged."""
        unread = []
        while node >= 0 and node not in self._rules:
            unread.append(node)
            node = int(self._forest.parents[node])
        for child in reversed(unread):
            conditions: tuple[Condition, ...] = ()
            if node >= 0:
                step = self._question(node, present=bool(self._forest.branches[node, 1] == child))
                conditions = with_condition(self._rules[node].conditions, step)
            record = int(self._forest.matched[child]), int(self._forest.confirmed[child])
            self._rules[child] = Rule(conditions, bool(self._summary[0][child]), *record)
            node = child
        return self._rules[node]

    def tree(self, link: int) -> TreeNode:
        bounds = np.append(self._forest.roots, len(self._forest.asks))
        nodes: dict[int, TreeNode] = {}
        for node in reversed(range(*bounds[link : link + 2])):
            if self._forest.asks[node] == LEAF:
                nodes[node] = TreeNode(self.rule(node))
            else:
                no, yes = self._forest.branches[node]
                nodes[node] = TreeNode(self.rule(node), self._question(node, present=True), nodes[yes], nodes[no])
        return nodes[bounds[link]]

    def _question(self, node: int, present: bool) -> Condition:
        asked, at_least = self._forest.asks[node], int(self._forest.at_least[node])
        kind, subject = self._forest.kinds[asked], int(self._forest.subjects[asked])
        sources = self._links.source_rates
        if kind == Kind.VERDICT:
            return CategoryCondition(self._links.categories[subject].key, present)
        if kind == Kind.SOURCE:
            return SourceCondition(sources.names[subject], present)
        if kind == Kind.SOURCE_RATE:
            first, *others = (sources.names[n] for n in np.flatnonzero(sources.levels[:, subject] >= at_least))
            return SourceCondition(first, present, tuple(others))
        word = self._links.lexicon.spellings[subject]
        self.terms[word] = subject
        return WordCondition(word, self._links.settings.place(kind), at_least, present)

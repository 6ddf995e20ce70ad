"""Gives each judged category its rule and its words, in the document's own spelling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from classifier.conditions import CategoryCondition, Condition, SourceCondition, WordCondition
from classifier.counting import Reading
from classifier.forest import strength
from classifier.inputs import Overrides
from classifier.links import Judgement, Links
from classifier.rulebook import Rulebook
from classifier.rules import Rule
from classifier.word_rules import TESTS

WORDS_SHOWN = 5
WORDS_TRIED = 12


class Reasons:
    """The reasons for one judged batch."""

    def __init__(
        self,
        links: Links,
        rulebook: Rulebook,
        reading: Reading,
        sources: NDArray,
        judgement: Judgement,
        overrides: Overrides,
    ) -> None:
        self._links, self._rulebook, self._reading = links, rulebook, reading
        self._sources, self._judgement, self._overrides = sources, judgement, overrides

    def give(self, rows: NDArray, links: NDArray) -> list[tuple[Rule, tuple[str, ...]]]:
        """The rule and the words for each pair of a document (ascending) and a link."""
        forest, scoring, weighing = self._links.forest, self._links.scoring, self._judgement.weighing
        leaves = forest.walk_pairs(self._judgement.inputs, rows, links)
        if not scoring or not weighing or not len(self._reading.codes) or not len(rows):
            # Where the trees alone decide, the whole path is the reason.
            rules = [self._tree_rule(row, leaf) for row, leaf in zip(rows.tolist(), leaves.tolist(), strict=True)]
            return [(rule, rule.words) for rule in rules]

        cells = weighing.strongest(rows, links, WORDS_TRIED)
        nodes = self._rulebook.best_nodes(leaves)
        backups, slots, tests = scoring.word_rules.best(self._reading.counts, links, cells)
        records = np.column_stack(
            [scoring.word_rules.matched[slots, tests], scoring.word_rules.confirmed[slots, tests]]
        )
        by_tree, by_word = strength(forest.matched[nodes], forest.confirmed[nodes]), strength(*records.T)
        mostly_wrong = 2 * forest.confirmed[nodes] <= forest.matched[nodes]
        worded = (backups >= 0) & ((nodes < 0) | (mostly_wrong & (by_word > by_tree)))
        nodes = np.where(worded, -1, np.where(nodes >= 0, nodes, leaves))
        word_rules = iter(self._word_rules(backups[worded], tests[worded], records[worded]))
        rules = [
            self._tree_rule(row, node) if node >= 0 else next(word_rules)
            for row, node in zip(rows.tolist(), nodes.tolist(), strict=True)
        ]
        return list(zip(rules, self._words(cells[:, :WORDS_SHOWN]), strict=True))

    def _words(self, cells: NDArray) -> list[tuple[str, ...]]:
        spelled = self._reading.spell(self._reading.codes[cells[cells >= 0]])
        ends = np.cumsum((cells >= 0).sum(axis=1)).tolist()
        return [tuple(spelled[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    def _word_rules(self, cells: NDArray, tests: NDArray, records: NDArray) -> list[Rule]:
        spellings, found = self._links.lexicon.spellings, self._reading.spell(self._reading.codes[cells])
        places, least = zip(*((self._links.settings.place(place), at_least) for place, at_least in TESTS), strict=True)
        return [
            Rule((WordCondition(spellings[term], places[test], least[test], True, own),), True, *record)
            for term, test, own, record in zip(
                self._reading.counts.terms[cells].tolist(), tests.tolist(), found, records.tolist(), strict=True
            )
        ]

    def _tree_rule(self, row: int, node: int) -> Rule:
        rule = self._rulebook.rule(node)
        conditions: Sequence[Condition] = [self._as_met(row, c) if c.present else c for c in rule.conditions]
        if self._overrides.merged or self._overrides.excluded:
            conditions = self._as_named_today(conditions, node)
        supports = rule.supports and any(condition.present for condition in conditions)
        return Rule(tuple(conditions), supports, rule.matched, rule.confirmed)

    def _as_met(self, row: int, condition: Condition) -> Condition:
        """A present condition with the document's own spelling, or with its own source first."""
        if isinstance(condition, WordCondition):
            found = self._reading.spelling_of(row, self._rulebook.terms[condition.word])
            return WordCondition(condition.word, condition.where, condition.at_least, True, found)
        if isinstance(condition, SourceCondition) and condition.others:
            own = self._links.source_rates.names[self._sources[row]]
            return SourceCondition(own, True, tuple(s for s in (condition.source, *condition.others) if s != own))
        return condition

    def _as_named_today(self, conditions: Sequence[Condition], node: int) -> list[Condition]:
        """Merged categories go by their target's name. Tests on a removed one, or on the rule's own, say nothing."""
        link = np.searchsorted(self._links.forest.roots, node, side="right") - 1
        own = self._overrides.answers_as(self._links.categories[link].key)
        renamed: list[Condition] = []
        for condition in conditions:
            if not isinstance(condition, CategoryCondition):
                renamed.append(condition)
            elif (key := self._overrides.answers_as(condition.category)) not in (None, own):
                renamed.append(replace(condition, category=str(key)))
        return list(dict.fromkeys(renamed))

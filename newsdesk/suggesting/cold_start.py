"""Suggesting a category from its name and the desk's keywords, until the model has examples enough to take over."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

import classifier
from classifier import CategoryCondition, Document, Prediction, Rule, Suggestion, WordCondition
from newsdesk.core.models import Desk
from newsdesk.core.names import fold
from newsdesk.taxonomy.draft import distinct
from newsdesk.taxonomy.tree import Node, Tree

# A keyword has no record to go by.
KEYWORD_CONFIDENCE = 0.5
# From this many examples on, the learned link alone does better than with them; see benchmarks/cold_start.py.
ENOUGH_EXAMPLES = 5
# A large vocabulary has some name in almost every paragraph.
MOST_FOR_AN_ARTICLE = 3
_CATCH_ALLS = {"other", "others", "general", "misc", "miscellaneous", "news", "uncategorized", "uncategorised"}
_NAME_PARTS = re.compile(r"[,/]| (?:&|and|und|et) ")


def cues_of(node: Node, tree: Tree) -> list[str]:
    """The words that point to a category: its name, its keywords, and those of the categories merged into it."""
    answering = (tree.nodes[key] for key in sorted(tree.keys_under(node.key)) if tree.resolve(key) is node)
    keywords = [keyword for each in (node, *answering) for keyword in each.keywords]
    return distinct([*_name_cues(node, tree, in_parts=not keywords), *keywords])


def with_keyword_suggestions(
    predictions: Sequence[Prediction],
    documents: Sequence[Document],
    desk: Desk,
    tree: Tree,
    model: "classifier.Model | None",
) -> list[Prediction]:
    cues = _all_cues_in_force(desk, tree, model)
    if not cues:
        return list(predictions)
    found = classifier.keyword_rules(documents, cues, model.settings.language if model else desk.language)
    return [_extended(prediction, rules, tree) for prediction, rules in zip(predictions, found, strict=True)]


def cues_in_force(node: Node, tree: Tree, examples: int, first_trained: datetime | None) -> list[str]:
    """Those that still suggest the category, given how many examples of it the live model has."""
    if not node.is_active or examples >= ENOUGH_EXAMPLES or (node.threshold or 0) > KEYWORD_CONFIDENCE:
        return []
    cues = cues_of(node, tree)
    if examples and first_trained and node.created < first_trained:
        # It is rare, not new: the whole archive has already shown the model how much its name is worth.
        return [cue for cue in cues if cue in node.keywords or cue not in _name_cues(node, tree, in_parts=True)]
    return cues


def first_training(desk: Desk) -> datetime | None:
    return desk.model_versions.order_by("number").values_list("created", flat=True).first()


@lru_cache(maxsize=8)
def _all_cues_in_force(desk: Desk, tree: Tree, model: "classifier.Model | None") -> dict[str, list[str]]:
    examples: Counter[str] = Counter()
    for key, tally in model.estimate.categories.items() if model else ():
        if node := tree.resolve(key):
            examples[node.key] += tally.examples
    first = first_training(desk) if model else None
    return {node.key: cues for node in tree.active if (cues := cues_in_force(node, tree, examples[node.key], first))}


def _name_cues(node: Node, tree: Tree, *, in_parts: bool) -> list[str]:
    # A parent's name is too broad to file by, and a name that several parents share does not say which is meant.
    is_parent = any(child.is_active for child in tree.children(node.key))
    if is_parent or fold(node.name) in _shared_names(tree):
        return []
    parts = distinct([node.name, *(_NAME_PARTS.split(node.name) if in_parts else ())])
    return [part for part in parts if fold(part) not in _CATCH_ALLS]


@lru_cache(maxsize=8)
def _shared_names(tree: Tree) -> set[str]:
    return {name for name, count in Counter(fold(node.name) for node in tree.active).items() if count > 1}


def _extended(prediction: Prediction, rules: Mapping[str, Rule], tree: Tree) -> Prediction:
    learned = [suggestion for suggestion in prediction.suggestions if not suggestion.best_guess]
    taken = {suggestion.category for suggestion in learned}
    implied = {tree.nodes[key].parent_key for key in (*taken, *rules)}
    fresh = sorted((key for key in rules if key not in taken | implied), key=lambda key: _weakness(rules[key]))
    if not fresh:
        return prediction
    added = [Suggestion(key, KEYWORD_CONFIDENCE, rules[key].words, rules[key]) for key in fresh[:MOST_FOR_AN_ARTICLE]]
    covered = {key for made in added for key in (made.category, tree.nodes[made.category].parent_key)}
    suggestions = [*(made for made in learned if made.category not in covered), *added]
    # A best guess only stands in for having nothing to suggest.
    guesses = [replace(made, best_guess=False) for made in prediction.suggestions if made.best_guess]
    others = [made for made in (*guesses, *prediction.alternatives) if made.category not in covered]
    present = {key for made in suggestions for key in (made.category, tree.nodes[made.category].parent_key)}
    suggestions.sort(key=lambda made: -made.confidence)
    return Prediction(
        tuple(_still_true(made, present) for made in suggestions),
        tuple(_still_true(made, present) for made in others[: max(len(prediction.alternatives), len(guesses))]),
        # With a rule that has no record, no one can say how likely the set is right; this also bars auto-filing.
        certainty=0,
    )


def _weakness(rule: Rule) -> tuple[int, int]:
    in_title = sum(isinstance(step, WordCondition) and step.where == "title" for step in rule.conditions)
    return -in_title, -len(rule.conditions)


def _still_true(suggestion: Suggestion, present: set[str | None]) -> Suggestion:
    """Without what its rule said of other categories, where the keywords have since made that untrue."""
    conditions = tuple(
        step
        for step in suggestion.rule.conditions
        if not isinstance(step, CategoryCondition) or step.present == (step.category in present)
    )
    return replace(suggestion, rule=replace(suggestion.rule, conditions=conditions))

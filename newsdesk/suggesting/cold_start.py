"""Suggesting a category from its name and the desk's keywords, until the model has examples enough to take over."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from django.db.models import Count, Max, Min, Q

import classifier
from classifier import CategoryCondition, Document, Prediction, Rule, Suggestion, WordCondition
from newsdesk.core.models import Desk
from newsdesk.core.names import fold
from newsdesk.suggesting.models import Suggestion as StoredSuggestion
from newsdesk.taxonomy.draft import distinct
from newsdesk.taxonomy.tree import Node, Tree

# A keyword has no record to go by.
KEYWORD_CONFIDENCE = 0.5
# From this many examples on, the learned link alone does better than with them; see benchmarks/cold_start.py.
ENOUGH_EXAMPLES = 5
# Without this, a name such as “Society” that editors always drop would never get examples, and never stop.
DROPS_TO_GIVE_UP = 10
# A large vocabulary has some name in almost every paragraph.
MOST_FOR_AN_ARTICLE = 3
_CATCH_ALLS = {"other", "others", "general", "misc", "miscellaneous", "news", "uncategorized", "uncategorised"}
_NAME_PARTS = re.compile(r"[,/]| (?:&|and|und|et) ")


def cues_of(node: Node, tree: Tree) -> list[str]:
    """The words that point to a category: its name, its keywords, and those of the categories merged into it."""
    keywords = _keywords(node, tree)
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


def cues_in_force(desk: Desk, tree: Tree, examples: Mapping[str, int]) -> dict[str, list[str]]:
    """Those that still suggest these categories, given how many examples of each the live model has."""
    nodes = (tree.nodes[key] for key, count in examples.items() if count < ENOUGH_EXAMPLES)
    young = [node for node in nodes if node.is_active and (node.threshold or 0) <= KEYWORD_CONFIDENCE]
    spent = _spent_names(desk, young, examples)
    cues = {node.key: _keywords(node, tree) if node.key in spent else cues_of(node, tree) for node in young}
    return {key: words for key, words in cues.items() if words}


@lru_cache(maxsize=8)
def _all_cues_in_force(desk: Desk, tree: Tree, model: "classifier.Model | None") -> dict[str, list[str]]:
    examples = dict.fromkeys(tree.nodes, 0)
    for key, tally in model.estimate.categories.items() if model else ():
        if node := tree.resolve(key):
            examples[node.key] += tally.examples
    return cues_in_force(desk, tree, examples)


def _spent_names(desk: Desk, nodes: Sequence[Node], examples: Mapping[str, int]) -> set[str]:
    """The keys of those whose name has had its trial. The desk's own keywords stay until it removes them."""
    versions = desk.model_versions.aggregate(first=Min("created"), live=Max("number", filter=Q(is_live=True)))
    if not versions["live"]:
        return set()
    # It is rare, not new: the whole archive has already shown the model how much its name is worth.
    rare = {node.key for node in nodes if examples[node.key] and node.created < versions["first"]}
    # Only what the live version has learned from, so that those which editors kept are among its examples.
    judged = StoredSuggestion.objects.filter(
        category__in=[node.key for node in nodes], by_keywords=True, suggestion_set__was_judged=True
    ).exclude(suggestion_set__model_version__number__gte=versions["live"])
    tried = judged.order_by().values_list("category").annotate(count=Count("*"))
    return rare | {key for key, count in tried if count - examples[key] >= DROPS_TO_GIVE_UP}


def _keywords(node: Node, tree: Tree) -> list[str]:
    return distinct(keyword for key in tree.own_keys(node.key) for keyword in tree.nodes[key].keywords)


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

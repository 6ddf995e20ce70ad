"""Suggesting a category from its name and keywords, until the model has examples of it."""

from collections.abc import Sequence

import classifier
from classifier import Document, Prediction, Rule, Suggestion
from newsdesk.taxonomy.tree import Tree

# A keyword has no record to go by.
KEYWORD_CONFIDENCE = 0.5


def with_keyword_suggestions(
    predictions: Sequence[Prediction],
    documents: Sequence[Document],
    tree: Tree,
    model: "classifier.Model | None",
    language: str,
) -> list[Prediction]:
    learned = {node.key for category in (model.categories if model else ()) if (node := tree.resolve(category.key))}
    keywords = {
        node.key: node.keywords if tree.children(node.key) else (node.name, *node.keywords)
        for node in tree.active
        if node.key not in learned
    }
    if not any(keywords.values()):
        return list(predictions)
    found = classifier.keyword_rules(documents, keywords, language)
    return [_extended(prediction, rules) for prediction, rules in zip(predictions, found, strict=True)]


def _extended(prediction: Prediction, rules: dict[str, Rule]) -> Prediction:
    if not rules:
        return prediction
    added = tuple(Suggestion(key, KEYWORD_CONFIDENCE, rule.words, rule) for key, rule in rules.items())
    best_first = sorted(prediction.suggestions + added, key=lambda suggestion: -suggestion.confidence)
    return Prediction(tuple(best_first), prediction.alternatives, certainty=0)

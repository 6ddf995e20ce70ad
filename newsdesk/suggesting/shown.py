"""Suggestions ready for a page: under today's tree, with their rules in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

import classifier
from newsdesk.articles.models import Article
from newsdesk.suggesting.advice import Adviser, Text, document_of
from newsdesk.suggesting.models import Suggestion, SuggestionSet
from newsdesk.taxonomy.tree import Node, Tree

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class ShownRule:
    summary: str
    text: str
    # Each condition as a sentence of its own, and whether it is about something present.
    steps: tuple[tuple[str, bool], ...]
    record: str
    supports: bool
    written_by_desk: bool
    matched: int
    confirmed: int
    # The article's words that the rule names.
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ShownSuggestion:
    category: Node
    confidence: float
    best_guess: bool
    # The words that counted most in the wording score.
    words: tuple[str, ...]
    rule: ShownRule


@dataclass(frozen=True, slots=True)
class ShownSet:
    set_id: int
    certainty: float
    suggestions: list[ShownSuggestion]
    alternatives: list[ShownSuggestion]
    # Why the article seems not to be for this desk: a rule, and the words that counted.
    off_topic: ShownRule | None
    off_topic_words: tuple[str, ...]
    failure: str


def current_sets(article_ids: Iterable[int]) -> QuerySet[SuggestionSet]:
    return SuggestionSet.objects.filter(article_id__in=article_ids, is_current=True).prefetch_related("suggestions")


def show_current(article: Article, tree: Tree) -> ShownSet | None:
    return next((show_set(stored, tree) for stored in current_sets([article.pk])), None)


def show_set(stored: SuggestionSet, tree: Tree) -> ShownSet:
    suggestions = show_all(map(_restored, stored.suggestions.all()), tree)
    taken = {key for shown in suggestions for key in (shown.category.key, shown.category.parent_key)}
    alternatives = show_all(map(classifier.Suggestion.from_dict, stored.alternatives), tree)
    flag = classifier.Suggestion.from_dict(stored.off_topic) if stored.off_topic else None
    return ShownSet(
        set_id=stored.pk,
        certainty=stored.certainty,
        suggestions=suggestions,
        alternatives=[shown for shown in alternatives if shown.category.key not in taken],
        off_topic=show_rule(flag.rule, tree) if flag else None,
        off_topic_words=flag.words if flag else (),
        failure=stored.failure,
    )


def show_all(suggestions: Iterable[classifier.Suggestion], tree: Tree) -> list[ShownSuggestion]:
    return [
        ShownSuggestion(node, made.confidence, made.best_guess, made.words, show_rule(made.rule, tree))
        for node, made in _standing(suggestions, tree)
    ]


def show_rule(rule: classifier.Rule, tree: Tree) -> ShownRule:
    steps = ((classifier.Rule((step,), False, 0, 0).text(tree.paths), step.present) for step in rule.conditions)
    return ShownRule(
        summary=rule.summary(tree.paths),
        text=rule.text(tree.paths),
        steps=tuple(steps),
        record=rule.record,
        supports=rule.supports,
        written_by_desk=rule.written_by_desk,
        matched=rule.matched,
        confirmed=rule.confirmed,
        words=rule.words,
    )


def why(adviser: Adviser, article: Text, key: str) -> ShownSuggestion | None:
    """Why a category is, or is not, suggested. `None` if the model has not learned it."""
    explained = adviser.explain(article, key)
    return next(iter(show_all([explained] if explained else [], adviser.tree)), None)


def highlights(article: Text, words: Sequence[str], language: str) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """Where any form of these words stands in the title, and in the body."""
    found = classifier.spans(document_of(article), words, language)
    return found.title, found.body


def records(stored: SuggestionSet, tree: Tree) -> list[dict[str, Any]]:
    """The stored suggestions in the form that `newsdesk suggest` prints, for exports and the API."""
    return [made.to_dict(tree.paths) for _, made in _standing(map(_restored, stored.suggestions.all()), tree)]


def _standing(suggestions: Iterable[classifier.Suggestion], tree: Tree) -> list[tuple[Node, classifier.Suggestion]]:
    """A merged category answers as its target, once; a retired one, and a parent that a child implies, are left out."""
    standing: dict[str, tuple[Node, classifier.Suggestion]] = {}
    for made in suggestions:
        if (node := tree.resolve(made.category)) and not node.retired:
            standing.setdefault(node.key, (node, made))
    implied = {node.parent_key for node, made in standing.values() if not made.best_guess}
    return [pair for key, pair in standing.items() if key not in implied]


def _restored(stored: Suggestion) -> classifier.Suggestion:
    rule = classifier.Rule.from_dict(stored.rule)
    return classifier.Suggestion(stored.category_id, stored.confidence, tuple(stored.words), rule, stored.best_guess)

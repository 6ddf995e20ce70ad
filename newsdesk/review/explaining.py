"""The full answer to "why?" and "why not?"."""

from dataclasses import dataclass

from newsdesk.articles.models import Article
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.suggesting import shown
from newsdesk.suggesting.advice import Adviser
from newsdesk.suggesting.shown_tree import Branch, branches_for
from newsdesk.taxonomy.tree import Node


@dataclass(frozen=True, slots=True)
class Explanation:
    category: Node
    is_suggested: bool
    # Empty if no model has learned the category.
    suggestion: shown.ShownSuggestion | None
    # A child of this category that is suggested, and so stands for it.
    implied_by: Node | None
    branches: tuple[Branch, ...]
    # The suggestion was made by an earlier model than the one whose tree is shown.
    tree_is_newer: bool


def explain(article: Article, desk: Desk, key: str) -> Explanation:
    """A stored suggestion keeps the rule that it was made with. For any other category the live model answers."""
    adviser = Adviser(desk)
    category = adviser.tree.resolve(key)
    if not category:
        raise Refusal("That category no longer exists.")
    stored = shown.current_sets([article.pk]).first()
    current = shown.show_set(stored, adviser.tree) if stored else None
    suggested = current.suggestions if current else []
    listed = [*suggested, *(current.alternatives if current else ())]
    made = next((made for made in listed if made.category.key == category.key), None)
    live_id = adviser.version.version_id if adviser.version else None
    return Explanation(
        category=category,
        is_suggested=made in suggested,
        suggestion=made or shown.why(adviser, article, category.key),
        implied_by=next((made.category for made in suggested if made.category.parent_key == category.key), None),
        branches=branches_for(adviser, article, category.key),
        tree_is_newer=bool(made and stored and stored.model_version_id != live_id),
    )

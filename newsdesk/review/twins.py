"""What has been decided about a story that an article nearly duplicates."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from newsdesk.articles.models import Article
from newsdesk.review.models import Decision
from newsdesk.taxonomy.tree import Node, Tree


@dataclass(frozen=True, slots=True)
class Twin:
    article: Article
    # Empty while it waits too.
    decision: Decision | None
    categories: list[Node]


def twin_decisions(article: Article) -> QuerySet[Decision]:
    """Those that stand on the rest of its group, the latest last. A later copy may well have been reviewed first."""
    earliest = article.duplicate_of_id or article.pk
    group = Article.objects.filter(Q(pk=earliest) | Q(duplicate_of=earliest)).exclude(pk=article.pk)
    return Decision.objects.filter(article__in=group, is_current=True).order_by("pk")


def twin_of(article: Article, tree: Tree) -> Twin | None:
    if decision := twin_decisions(article).select_related("article__source").defer("article__body").last():
        return Twin(decision.article, decision, copyable(decision, tree))
    return Twin(article.duplicate_of, None, []) if article.duplicate_of else None


def copyable(decision: Decision, tree: Tree) -> list[Node]:
    return [node for node in tree.labels(decision.categories) if not node.retired]

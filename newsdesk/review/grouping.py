"""Articles grouped by the category tree, as they are filed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet

from newsdesk.articles.models import Article
from newsdesk.review.models import Filing
from newsdesk.taxonomy.tree import Tree

OTHER = "other"
"""Stands in for a category's key: articles that are filed under none."""


@dataclass(frozen=True, slots=True)
class Group:
    key: str
    name: str
    article_ids: set[int]
    children: list["Group"]


def groups_of(article_ids: Sequence[int], tree: Tree) -> list[Group]:
    """The largest first, and "Other" last. A parent holds its children's articles, each once."""
    stored = defaultdict(set)
    for article_id, key in Filing.objects.filter(article__in=article_ids).values_list("article", "category"):
        stored[key].add(article_id)
    members: dict[str | None, set[int]] = defaultdict(set)
    for key, filed in stored.items():
        if node := tree.resolve(key):
            members[node.key] |= filed
            members[node.parent_key] |= filed

    def under(parent: str | None) -> list[Group]:
        found = (node for node in tree.children(parent) if node.key in members)
        groups = (Group(node.key, node.name, members[node.key], under(node.key)) for node in found)
        return sorted(groups, key=lambda group: -len(group.article_ids))

    unfiled = set(article_ids).difference(*stored.values())
    return under(None) + ([Group(OTHER, "Other", unfiled, [])] if unfiled else [])


def in_group(articles: QuerySet[Article], key: str, tree: Tree) -> QuerySet[Article]:
    if key == OTHER:
        return articles.filter(~Exists(Filing.objects.filter(article=OuterRef("pk"))))
    # Listed once: asked for each article, SQLite would look up each of a parent's children in turn.
    return articles.filter(pk__in=Filing.objects.filter(category__in=tree.keys_under(key)).values("article"))

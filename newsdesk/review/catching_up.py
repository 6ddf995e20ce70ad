"""Articles that were filed when a category could not be chosen: finding the likely ones, and a yes or no on each."""

from collections.abc import Sequence
from datetime import UTC, datetime
from math import isfinite

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from newsdesk.articles.models import Article, Status
from newsdesk.articles.search.matching import matches_any
from newsdesk.articles.search.query import phrases
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.review import decisions
from newsdesk.review.decisions import ArticleChanged
from newsdesk.review.models import Decision, Filing, Method, RuledOut
from newsdesk.taxonomy.tree import Node, Tree

MOST_OFFERED = 1000


def likely_articles(desk: Desk, tree: Tree, node: Node, cues: Sequence[str]) -> list[int]:
    """The ids of those that mention any of the cues and that nobody has answered for, the likeliest first."""
    return matches_any(_never_asked(desk, tree, node), phrases(cues), MOST_OFFERED) if node.is_active else []


@transaction.atomic
def say_yes(desk: Desk, node: Node, article_id: int, seen_version: int, user: User) -> None:
    """Add the category to the article's decision, which otherwise stays as it was."""
    earlier = _standing_decision(desk, node, article_id)
    decisions.amend(desk, earlier, [*earlier.categories, node.key], seen_version, user)
    RuledOut.objects.filter(article_id=article_id, category_id=node.key).delete()


def say_no(desk: Desk, node: Node, article_id: int, seen_version: int, user: User) -> None:
    """The decision stays as it is, and the article now counts as an example against the category."""
    if _standing_decision(desk, node, article_id).article.version != seen_version:
        raise ArticleChanged
    RuledOut.objects.get_or_create(article_id=article_id, category_id=node.key, defaults={"user_name": str(user)})


@transaction.atomic
def take_back(desk: Desk, node: Node, article_id: int, seen_version: int, user: User) -> None:
    if RuledOut.objects.filter(article_id=article_id, category_id=node.key).delete()[0]:
        return
    standing = _standing_decision(desk, node, article_id)
    is_that_yes = standing.method == Method.AMENDED and standing.categories[-1:] == [node.key]
    if not is_that_yes or standing.article.version != seen_version:
        raise ArticleChanged
    decisions.undo(desk, [standing.pk], user)


def _standing_decision(desk: Desk, node: Node, article_id: int) -> Decision:
    if not node.is_active:
        raise Refusal(f"“{node.name}” has been retired or merged, so nothing was saved.")
    standing = Decision.objects.filter(desk=desk, is_current=True, article__status=Status.REVIEWED)
    if decision := standing.filter(article_id=article_id).select_related("article").first():
        return decision
    raise ArticleChanged


def _never_asked(desk: Desk, tree: Tree, node: Node) -> QuerySet[Article]:
    filings = Filing.objects.filter(category__in=tree.keys_under(node.key))
    standing = Decision.objects.filter(article=OuterRef("pk"), is_current=True)
    unasked = Q(pk__in=[])
    for start, end in tree.blind_spans(node.key):
        edges = {"judged__gte": start, "judged__lt": end}
        unasked |= Q(**{test: datetime.fromtimestamp(edge, UTC) for test, edge in edges.items() if isfinite(edge)})
    # An archive that never uses the category was filed without it, whenever it was imported.
    if not filings.filter(article__decisions__is_current=True, article__decisions__method=Method.IMPORTED).exists():
        unasked |= Q(method=Method.IMPORTED)
    return Article.objects.filter(
        Exists(standing.alias(judged=Coalesce("judged_in_full", "created")).filter(unasked)),
        ~Exists(filings.filter(article=OuterRef("pk"))),
        ~Exists(RuledOut.objects.filter(article=OuterRef("pk"), category_id=node.key)),
        desk=desk,
        status=Status.REVIEWED,
    )

"""How much rests on each category."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count

from newsdesk.articles.models import Status
from newsdesk.core.models import Desk
from newsdesk.review.models import Decision, Filing, RuledOut
from newsdesk.suggesting.models import Suggestion
from newsdesk.taxonomy.tree import Tree


@dataclass(frozen=True, slots=True)
class Usage:
    filed: int
    # Waiting articles for which one of the categories is suggested.
    waiting: int


def usage_of(keys: Collection[str]) -> Usage:
    suggested = Suggestion.objects.filter(
        category__in=keys, suggestion_set__is_current=True, suggestion_set__article__status=Status.WAITING
    )
    return Usage(
        filed=_filed_under(keys),
        waiting=suggested.values("suggestion_set").distinct().count(),
    )


def article_counts(tree: Tree) -> Counter[str]:
    """By today's keys. A parent counts its subcategories' articles too, and each article once."""
    stored = dict(
        Filing.objects.filter(category__in=list(tree.nodes)).values_list("category").annotate(count=Count("*"))
    )
    counts: Counter[str] = Counter()
    for key in tree.nodes:
        used = tree.keys_under(key) & stored.keys()
        counts[key] = _filed_under(used) if len(used) > 1 else sum(stored[only] for only in used)
    return counts


def keys_in_use(desk: Desk, keys: Collection[str]) -> set[str]:
    """Those that any decision refers to, even one that was undone or replaced, or that dropped the suggestion."""
    used = set(Filing.objects.filter(category__in=keys).values_list("category", flat=True).distinct())
    if used.issuperset(keys):
        return used
    judged = Suggestion.objects.filter(category__in=set(keys) - used, suggestion_set__was_judged=True)
    used.update(judged.values_list("category", flat=True).distinct())
    used.update(RuledOut.objects.filter(category__in=keys).values_list("category", flat=True).distinct())
    for chosen in Decision.objects.filter(desk=desk, is_current=False).values_list("categories", flat=True).iterator():
        used.update(chosen)
    return used.intersection(keys)


def _filed_under(keys: Collection[str]) -> int:
    return Filing.objects.filter(category__in=keys).aggregate(count=Count("article", distinct=True))["count"]

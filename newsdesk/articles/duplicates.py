"""Linking each new article to the earliest one with the same, or nearly the same, text."""

from collections.abc import Collection, Sequence

from django.db.models import Min

from newsdesk.articles.arrivals import Arrival
from newsdesk.articles.likeness import Wording
from newsdesk.articles.models import Article, Fingerprint
from newsdesk.core import bulk
from newsdesk.core.models import Desk


def link_duplicates(desk: Desk, added: Sequence[tuple[Article, Arrival]]) -> None:
    """Index these articles, which were just stored, and set `duplicate_of`. Each is compared with at most five."""
    added = [(article, arrival) for article, arrival in added if article.title or article.body]
    same_text = Article.objects.filter(desk=desk, content_hash__in={article.content_hash for article, _ in added})
    first_with_text = dict(same_text.values_list("content_hash").annotate(Min("pk")))
    owners = index(added)
    candidates = {
        article.pk: {first_with_text[article.content_hash], *map(owners.__getitem__, arrival.fingerprints)}
        - {article.pk}
        for article, arrival in added
    }
    new = {article.pk: article for article, _ in added}
    stored = Article.objects.only("title", "body", "content_hash", "duplicate_of")
    articles = stored.in_bulk(set().union(*candidates.values()) - new.keys()) | new
    linked = []
    for article, arrival in added:
        for earlier in (articles[pk] for pk in sorted(candidates[article.pk]) if pk in articles):
            same = earlier.content_hash == article.content_hash
            if same or arrival.wording.is_near_duplicate(Wording(earlier.title, earlier.body)):
                article.duplicate_of_id = earlier.duplicate_of_id or earlier.pk
                linked.append(article)
                break
    Article.objects.bulk_update(linked, ["duplicate_of"])


def regroup_without(leaving: Collection[int]) -> None:
    """Before these articles are deleted, let the earliest remaining duplicate of each take its place."""
    remaining = Article.objects.filter(duplicate_of__in=leaving).exclude(pk__in=leaving)
    for old, heir in list(remaining.values_list("duplicate_of").annotate(Min("pk"))):
        Article.objects.filter(pk=heir).update(duplicate_of=None)
        Article.objects.filter(duplicate_of=old).update(duplicate_of=heir)
        Fingerprint.objects.filter(article=old).update(article=heir)


def index(texts: Sequence[tuple[Article, Arrival]]) -> dict[int, int]:
    """Store the fingerprints that no article has yet, and return the article that each of them leads to."""
    values = [value for _, arrival in texts for value in arrival.fingerprints]
    owners = dict(Fingerprint.objects.filter(value__in=values).values_list("value", "article_id"))
    fresh = []
    for article, arrival in texts:
        for value in arrival.fingerprints:
            if value not in owners:
                owners[value] = article.pk
                fresh.append((value, article.pk))
    bulk.insert_values(Fingerprint, ("value", "article_id"), fresh)
    return owners

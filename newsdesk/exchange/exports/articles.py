"""Articles as they leave the desk, read in batches so that memory stays flat."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from newsdesk.articles.models import Article, ArticleQuerySet, Status
from newsdesk.core.models import Desk
from newsdesk.review.models import Filing
from newsdesk.suggesting.shown import current_sets, records
from newsdesk.taxonomy.tree import Node, Tree, tree_of

BATCH_SIZE = 500
_DETAILS = (
    *("key", "external_id", "url", "kind", "status", "wire_version", "urgent"),
    *("published", "updated", "received", "embargoed_until"),
)


@dataclass(frozen=True, slots=True)
class OutgoingArticle:
    key: str
    external_id: str
    url: str
    source: str
    kind: str
    status: str
    published: datetime | None
    updated: datetime | None
    received: datetime
    embargoed_until: datetime | None
    wire_version: int | None
    urgent: bool
    # A withdrawn article is a notice, with none of these.
    title: str = ""
    body: str = ""
    hints: Sequence[str] = ()
    categories: Sequence[Node] = ()
    suggestions: Sequence[dict[str, Any]] = ()


def outgoing(desk: Desk, articles: ArticleQuerySet, *, embargoed: bool = False) -> Iterator[OutgoingArticle]:
    """These articles in arrival order. No query stays open between batches, however slow the reader is."""
    tree = tree_of(desk)
    ids = array("q", articles.order_by("pk").values_list("pk", flat=True).iterator())
    for start in range(0, len(ids), BATCH_SIZE):
        yield from _batch(ids[start : start + BATCH_SIZE].tolist(), tree, embargoed)


def _batch(ids: list[int], tree: Tree, embargoed: bool) -> Iterator[OutgoingArticle]:
    filed = defaultdict(list)
    for pk, key in Filing.objects.filter(article_id__in=ids).order_by("position").values_list("article", "category"):
        filed[pk].append(key)
    suggested = {stored.article_id: records(stored, tree) for stored in current_sets(ids).defer("alternatives")}
    # The embargo is checked as the text is read, since one may be imposed while a long export runs.
    rows = (Article.objects.all() if embargoed else Article.objects.released()).filter(pk__in=ids).order_by("pk")
    for pk, title, body, hints, source, *details in rows.values_list(
        "pk", "title", "body", "hints", "source__name", *_DETAILS
    ):
        about: dict[str, Any] = dict(zip(_DETAILS, details, strict=True), source=source or "")
        if about["status"] != Status.WITHDRAWN:
            about |= {"title": title, "body": body, "hints": hints}
            about |= {"categories": tree.labels(filed[pk]), "suggestions": suggested.get(pk, ())}
        yield OutgoingArticle(**about)

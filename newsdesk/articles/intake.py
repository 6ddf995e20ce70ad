"""The one way in for articles, whether from a file, a feed or the API."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db import transaction
from django.utils import timezone

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.models import Article, Source
from newsdesk.articles.pending import request_suggestions
from newsdesk.core import events
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk
from newsdesk.core.names import fold, tidy

FILE_CHANNEL = "files"


class Outcome(StrEnum):
    ADDED = "added"
    REVISED = "revised"
    UNCHANGED = "unchanged"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True, slots=True)
class Receipt:
    article: Article
    outcome: Outcome


@transaction.atomic
def receive(desk: Desk, channel: str, batch: Sequence[IncomingArticle]) -> list[Receipt]:
    """Store a batch, and say for each item what became of it. Receiving the same batch again changes nothing."""
    lock(desk.pk, "intake")
    hashes = [content_hash(item.title, item.body) for item in batch]
    stored = Article.objects.filter(desk=desk, channel=channel, content_hash__in=hashes)
    known = {(article.external_id, article.url, article.content_hash): article for article in stored}
    sources = _sources(desk, (item.source for item in batch))
    receipts = []
    for item, digest in zip(batch, hashes, strict=True):
        identity = (item.external_id, item.url, digest)
        outcome = Outcome.UNCHANGED if identity in known else Outcome.ADDED
        if outcome is Outcome.ADDED:
            known[identity] = _new_article(desk, channel, item, digest, sources.get(fold(item.source)))
        receipts.append(Receipt(known[identity], outcome))
    added = Article.objects.bulk_create(receipt.article for receipt in receipts if receipt.outcome is Outcome.ADDED)
    request_suggestions(article.pk for article in added)
    events.append([events.event(desk.pk, "article.received", article_id=article.pk) for article in added])
    return receipts


def content_hash(title: str, body: str) -> str:
    return hashlib.blake2b(f"{title}\n{body}".encode(), digest_size=16).hexdigest()


def _sources(desk: Desk, names: Iterable[str]) -> dict[str, Source]:
    wanted = {fold(name): tidy(name) for name in names if name.strip()}
    Source.objects.bulk_create(
        [Source(desk=desk, name=name, folded_name=folded) for folded, name in wanted.items()], ignore_conflicts=True
    )
    return {source.folded_name: source for source in Source.objects.filter(desk=desk, folded_name__in=wanted)}


def _new_article(desk: Desk, channel: str, item: IncomingArticle, digest: str, source: Source | None) -> Article:
    published = _in_zone(item.published, desk)
    return Article(
        desk=desk,
        channel=channel,
        external_id=item.external_id,
        url=item.url,
        content_hash=digest,
        title=item.title,
        body=item.body,
        source=source,
        kind=item.kind,
        published=published,
        dated=published or timezone.now(),
        updated=_in_zone(item.updated, desk),
        embargoed_until=_in_zone(item.embargoed_until, desk),
        urgent=item.urgent,
        wire_version=item.wire_version,
        hints=list(item.hints),
    )


def _in_zone(moment: datetime | None, desk: Desk) -> datetime | None:
    return moment.replace(tzinfo=desk.zone) if moment and moment.tzinfo is None else moment

"""The one way in for articles, whether from a file, a feed or the API."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.db import transaction
from django.utils import timezone

from newsdesk.articles import duplicates, revising
from newsdesk.articles.arrivals import Arrival, arrival
from newsdesk.articles.identity import KnownArticles
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.models import Article, Source, Status, SuggestionRequest, new_key
from newsdesk.articles.pending import request_suggestions
from newsdesk.core import bulk, events
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk, Event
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
    is_new: bool = False
    # What the fields that this item changed held before.
    before: Mapping[str, Any] = field(default_factory=dict)


def receive(desk: Desk, channel: str, batch: Sequence[IncomingArticle]) -> list[Receipt]:
    """Store a batch, and say for each item what became of it. Receiving the same batch again changes nothing."""
    arrivals = [arrival(desk, item) for item in batch]
    with transaction.atomic():
        receipts, log = store(desk, channel, arrivals)
        request_suggestions(in_need_of_suggestions(receipts))
        events.append(log)
    return receipts


def store(desk: Desk, channel: str, arrivals: Sequence[Arrival]) -> tuple[list[Receipt], list[Event]]:
    """The core of `receive`, for a caller that does more in the same transaction and then appends the events."""
    lock(desk.pk, "intake")
    batch = _Batch(desk, channel, arrivals)
    receipts = [batch.take(one) for one in arrivals]
    batch.insert_new()
    return receipts, batch.log


def in_need_of_suggestions(receipts: Iterable[Receipt]) -> list[int]:
    changed = (receipt.article for receipt in receipts if receipt.outcome is not Outcome.UNCHANGED)
    return sorted({article.pk for article in changed if article.status == Status.WAITING})


class _Batch:
    def __init__(self, desk: Desk, channel: str, arrivals: Sequence[Arrival]) -> None:
        self.desk, self.channel = desk, channel
        self.known = KnownArticles(desk, channel, arrivals)
        self.sources = _sources(desk, {one.item.source for one in arrivals})
        self.unsaved: list[tuple[Article, Arrival]] = []
        self.log: list[Event] = []

    def take(self, one: Arrival) -> Receipt:
        if article := self.known.match(one):
            if article.pk is None:
                self.insert_new()
            return self._update(article, one)
        article = self._new_article(one)
        self.known.add(article)
        self.unsaved.append((article, one))
        return Receipt(article, Outcome.WITHDRAWN if one.item.withdrawn else Outcome.ADDED, is_new=True)

    def insert_new(self) -> None:
        if self.unsaved:
            for article in bulk.insert(article for article, _ in self.unsaved):
                self._record("received", article)
            duplicates.link_duplicates(self.desk, self.unsaved)
            self.unsaved = []

    def _new_article(self, one: Arrival) -> Article:
        item, now = one.item, timezone.now()
        return Article(
            desk_id=self.desk.pk,
            channel=self.channel,
            key=item.key if item.key and not self.known.has_key(item.key) else new_key(),
            external_id=item.external_id,
            url=item.url,
            content_hash=one.content_hash,
            # A notice that overtook its story is kept, so that the story is withdrawn when it comes.
            status=Status.WITHDRAWN if item.withdrawn else Status.WAITING,
            status_before_withdrawal=Status.WAITING if item.withdrawn else "",
            title=item.title,
            body=item.body,
            source=self.sources.get(item.source),
            kind=item.kind,
            published=item.published,
            received=now,
            dated=item.published or now,
            updated=item.updated,
            embargoed_until=item.embargoed_until,
            awaits_release=item.embargoed_until is not None and item.embargoed_until > now,
            urgent=item.urgent,
            wire_version=item.wire_version,
            hints=list(item.hints),
        )

    def _update(self, article: Article, one: Arrival) -> Receipt:
        seen_before = one.item.withdrawn or self.known.has_had(article, one)
        changes = revising.changes_for(article, one, self.sources.get(one.item.source), seen_before=seen_before)
        is_offer = not seen_before and article.tidied and not one.is_older_than(article)
        if not seen_before:
            self.known.note_version(article, one)
        if "content_hash" in changes:
            revising.keep_text(article)
            duplicates.index([(article, one)])
        elif not seen_before:
            revising.keep_unshown(article, one, offered=is_offer)
        before = {name: getattr(article, name) for name in changes}
        if changes.keys() & {"content_hash", "status"}:
            changes["version"] = article.version + 1
        if changes:
            Article.objects.filter(pk=article.pk).update(**changes)
            for name, value in changes.items():
                setattr(article, name, value)
        if changes.get("status") == Status.WITHDRAWN:
            SuggestionRequest.objects.filter(article=article).delete()
            self._record("withdrawn", article)
            return Receipt(article, Outcome.WITHDRAWN, before=before)
        if "status" in changes:
            self._record("reinstated", article)
        is_revised = is_offer or changes.keys() & {"content_hash", "embargoed_until"}
        if is_revised:
            self._record("revised", article)
        return Receipt(
            article, Outcome.REVISED if is_revised or "status" in changes else Outcome.UNCHANGED, before=before
        )

    def _record(self, what: str, article: Article) -> None:
        self.log.append(events.event(self.desk.pk, f"article.{what}", article_id=article.pk))


def _sources(desk: Desk, names: set[str]) -> dict[str, Source]:
    """The source for each spelling, made where it is new."""
    folded = {name: fold(name) for name in sorted(names) if name.strip()}
    found = {s.folded_name: s for s in Source.objects.filter(desk=desk, folded_name__in=folded.values())}
    new = {key: Source(desk=desk, name=tidy(name), folded_name=key) for name, key in folded.items() if key not in found}
    if new:
        Source.objects.bulk_create(new.values(), ignore_conflicts=True)
        found |= {s.folded_name: s for s in Source.objects.filter(desk=desk, folded_name__in=new)}
    return {name: found[key] for name, key in folded.items()}

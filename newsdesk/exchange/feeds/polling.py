"""One poll of one feed: ask whether it changed, take in what is new, and settle when to ask again."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import F
from django.db.models.functions import Length
from django.utils import timezone

from newsdesk.articles import intake
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.models import Article, Kind
from newsdesk.core.errors import Refusal
from newsdesk.exchange import leases, news, outgoing
from newsdesk.exchange.feeds import following, pages
from newsdesk.exchange.models import Feed
from newsdesk.exchange.outgoing import Reply, RequestFailed
from newsdesk.exchange.readers import BadRow, BadValue, ReadOptions, Row, UnreadableFile
from newsdesk.exchange.readers.checks import checked

SECONDS = 30
# Pages that a poll does not reach in this time are fetched by the next, which follows at once.
PAGES_SECONDS = 20
LONGEST_BACK_OFF = timedelta(hours=6)
ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"

_working = threading.BoundedSemaphore(2)


def poll_due_feeds() -> list[threading.Thread]:
    return _crew.start(Feed.objects.all())


def poll(feed: Feed) -> None:
    reply = None
    try:
        reply = outgoing.get(feed.url, max_bytes=news.MAX_BYTES, seconds=SECONDS, headers=_request_headers(feed))
        if not reply.ok and reply.status != 304:
            raise RequestFailed(f"The server answered {reply.status_line}.")
        learned = _take_in(feed, reply) if reply.ok else {}
    except (RequestFailed, UnreadableFile) as problem:
        outcome = _failure(feed, reply, str(problem))
    else:
        due = timezone.now() + max(timedelta(minutes=feed.minutes), reply.retry_after)
        outcome = {"succeeded": timezone.now(), "failures": 0, "problem": "", "due": due} | learned
    with _turn():
        leases.release(feed, polled=timezone.now(), **outcome)


_crew = leases.Crew(poll, lease=timedelta(minutes=3), at_once=200)


@contextmanager
def _turn() -> Iterator[None]:
    """Hundreds of polls may wait on the network, but only a few at a time use the processor or the database."""
    with _working:
        try:
            yield
        finally:
            connection.close()


def _request_headers(feed: Feed) -> dict[str, str]:
    headers = {"Accept": ACCEPT, "If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
    return {name: value for name, value in headers.items() if value}


def _failure(feed: Feed, reply: Reply | None, problem: str) -> dict[str, Any]:
    if reply and reply.status == 410:
        return {"paused": True, "problem": "The server says that this feed is gone for good (410)."}
    if reply and reply.ok and not feed.polled and (address := _feed_of_site(feed, reply)):
        return {"url": address, "due": timezone.now()}
    interval = timedelta(minutes=feed.minutes)
    back_off = max(interval, min(interval * 2 ** min(feed.failures, 10), LONGEST_BACK_OFF))
    due = timezone.now() + max(back_off, reply.retry_after if reply else timedelta())
    return {"failures": feed.failures + 1, "problem": problem, "due": due}


def _feed_of_site(feed: Feed, page: Reply) -> str:
    """People often give a site's address for its feed's."""
    with _turn():
        try:
            address = following.feed_address(pages.feed_linked_from(page))
            following.check_not_followed(feed, address)
        except Refusal:
            return ""
    return address


def _take_in(feed: Feed, reply: Reply) -> dict[str, Any]:
    """Store the feed's new and changed items. Returns what to remember for the next poll."""
    validators = {"etag": _header(reply, "ETag"), "last_modified": _header(reply, "Last-Modified")}
    whole, seen = _fingerprint(reply.body), set(feed.seen)
    # Many servers ignore conditional requests.
    if whole in seen:
        return validators
    with _turn():
        options = ReadOptions(base_url=reply.url, content_type=_header(reply, "Content-Type"))
        results = news.read_news(reply.body, options)
    # Feeds list the newest first, and articles are kept in the order that they happened.
    items = {_fingerprint(repr(row.article).encode()): row.article for row in results[::-1] if isinstance(row, Row)}
    bad_rows = [row for row in results if isinstance(row, BadRow)]
    if bad_rows and not items:
        raise UnreadableFile(f"No item can be read. {bad_rows[0].reason}")
    warnings = [f"Item {row.line} was left out. {row.reason}" for row in bad_rows]
    name = feed.name or next((item.source for item in items.values() if item.source), "")
    fresh = {mark: _from_feed(item, feed, name) for mark, item in items.items() if mark not in seen}
    ready = _with_full_texts(feed, fresh, warnings) if feed.full_text else fresh
    _store(feed, [item for item in ready.values() if item])
    more = f" ({len(warnings) - 1} more like this.)" if len(warnings) > 1 else ""
    learned = {"name": name, "warning": warnings[0] + more if warnings else ""}
    done = [mark for mark in items if mark in seen or mark in ready]
    if len(done) < len(items):
        return learned | {"seen": done, "etag": "", "last_modified": "", "due": timezone.now()}
    return learned | validators | {"seen": [whole, *done]}


def _from_feed(item: IncomingArticle, feed: Feed, name: str) -> IncomingArticle:
    return replace(item, source=name or str(feed), kind=feed.kind if item.kind == Kind.NEWS else item.kind)


def _with_full_texts(
    feed: Feed, items: dict[str, IncomingArticle], warnings: list[str]
) -> dict[str, IncomingArticle | None]:
    """The items that there was time for. `None` stands for one that is better left as it is stored."""
    ready: dict[str, IncomingArticle | None] = {}
    end = time.monotonic() + PAGES_SECONDS
    for mark, item in items.items():
        if not pages.is_summary(item):
            ready[mark] = item
        elif time.monotonic() < end or not ready:
            try:
                ready[mark] = _completed(item)
            except (RequestFailed, BadValue) as problem:
                warnings.append(f"The full text of “{item.title[:80]}” could not be fetched. {problem}")
                ready[mark] = None if _is_stored_in_full(feed, item) else item
    return ready


def _completed(item: IncomingArticle) -> IncomingArticle:
    page = pages.fetch_page(item.url)
    with _turn():
        story = pages.story_on(page, item.title)
    if len(story) < len(item.body) or not story:
        raise BadValue("The page has less text than the feed.")
    return checked(replace(item, body=story))


def _is_stored_in_full(feed: Feed, item: IncomingArticle) -> bool:
    with _turn():
        stored = Article.objects.filter(desk=feed.desk, channel=feed.channel, url=item.url, title=item.title)
        return stored.alias(size=Length("body")).filter(size__gt=2 * len(item.body)).exists()


def _store(feed: Feed, items: list[IncomingArticle]) -> None:
    with _turn():
        receipts = news.receive_all(feed.desk, feed.channel, items)
        if added := sum(receipt.outcome is intake.Outcome.ADDED for receipt in receipts):
            Feed.objects.filter(pk=feed.pk).update(
                article_count=F("article_count") + added, last_article=timezone.now()
            )


def _header(reply: Reply, name: str) -> str:
    value = reply.headers.get(name, "")
    return value if value.isprintable() and len(value) <= 1000 else ""


def _fingerprint(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()

"""Adding feeds to a desk, and changing them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from newsdesk.core import broker
from newsdesk.core.errors import Refusal
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk
from newsdesk.core.names import tidy
from newsdesk.exchange import leases, outgoing
from newsdesk.exchange.feeds.opml import Listed
from newsdesk.exchange.models import Feed
from newsdesk.exchange.readers.limits import NAME_CHARACTERS

MAX_FEEDS = 2000
POLL_TASK = "newsdesk.exchange.tasks.poll_feeds"


@dataclass(frozen=True, slots=True)
class ListOutcome:
    added: int
    known: int
    # Each address that cannot be used, with the reason.
    refused: list[tuple[str, str]]


def feed_address(typed: str) -> str:
    """The address as it is stored. People leave the scheme out, and browsers hand over `feed://`."""
    url = re.sub(r"^feed:(//)?", "", typed.strip(), flags=re.IGNORECASE)
    url = url if "://" in url else f"https://{url}"
    outgoing.check_address(url)
    return url


def check_not_followed(feed: Feed, url: str) -> None:
    if _identity(url) in _addresses(feed.desk, without=feed.pk):
        raise Refusal("This feed is already one of your sources.")


@transaction.atomic
def save_feed(feed: Feed) -> None:
    """Add a feed or store its new settings, and poll it."""
    lock(feed.desk_id, "feeds")
    check_not_followed(feed, feed.url)
    if feed.pk:
        # Only a first poll looks for the feed behind a site's address.
        Feed.objects.filter(pk=feed.pk).exclude(url=feed.url).update(polled=None)
        # The validators belong to the old address, if it has changed.
        feed.etag = feed.last_modified = ""
        feed.save(update_fields=["url", "name", "kind", "minutes", "full_text", "etag", "last_modified"])
    else:
        _check_room(feed.desk.feeds.count() + 1)
        feed.channel = _channel(feed.url)
        feed.save()
    if not feed.paused:
        poll_now(feed)


@transaction.atomic
def follow_all(desk: Desk, listed: Sequence[Listed]) -> ListOutcome:
    _check_room(len(listed))
    lock(desk.pk, "feeds")
    followed = _addresses(desk)
    new, refused = [], []
    for entry in listed:
        try:
            url = feed_address(entry.url)
        except Refusal as refusal:
            refused.append((entry.url, str(refusal)))
            continue
        if _identity(url) not in followed:
            followed.add(_identity(url))
            new.append(Feed(desk=desk, url=url, name=tidy(entry.name)[:NAME_CHARACTERS], channel=_channel(url)))
    _check_room(len(followed))
    Feed.objects.bulk_create(new)
    broker.wake(POLL_TASK, queue=leases.QUEUE)
    return ListOutcome(len(new), len(listed) - len(new) - len(refused), refused)


def poll_now(feed: Feed) -> None:
    """This also resumes a paused feed, and takes over from a poll that hangs."""
    now = timezone.now()
    Feed.objects.filter(pk=feed.pk).update(paused=False, due=now, leased_until=now)
    broker.wake(POLL_TASK, queue=leases.QUEUE)


def pause(feed: Feed) -> None:
    Feed.objects.filter(pk=feed.pk).update(paused=True)


def _addresses(desk: Desk, without: int | None = None) -> set[str]:
    return {_identity(url) for pk, url in desk.feeds.values_list("pk", "url") if pk != without}


def _identity(url: str) -> str:
    """What stays the same when one feed's address is written in several ways."""
    server, _, path = url.partition("://")[2].partition("#")[0].partition("/")
    return f"{server.rpartition('@')[2].lower()}/{path.rstrip('/')}"


def _channel(url: str) -> str:
    return "feed:" + hashlib.blake2b(_identity(url).encode(), digest_size=12).hexdigest()


def _check_room(count: int) -> None:
    if count > MAX_FEEDS:
        raise Refusal(f"That would make over {MAX_FEEDS:,} sources, which is the limit.")

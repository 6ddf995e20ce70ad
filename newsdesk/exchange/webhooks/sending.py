"""Sending one webhook's messages, one after another, until each has been accepted or has run out of tries."""

import threading
import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Greatest
from django.utils import timezone

from newsdesk.articles.models import Article, Status
from newsdesk.core.models import Event
from newsdesk.exchange import leases, outgoing
from newsdesk.exchange.models import Delivery, Webhook
from newsdesk.exchange.outgoing import Reply, RequestFailed
from newsdesk.exchange.webhooks import messages, outbox

State = Delivery.State

SECONDS = 15
TURN_SECONDS = 20
RETRY_WAITS = [timedelta(seconds=seconds) for seconds in (5, 30, 120, 600, 1800)] + [
    timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24)
]
# These say that the receiver as a whole is in trouble, not that it dislikes one message.
OVERLOADED = (429, 502, 503, 504)
LONGEST_REST = timedelta(minutes=5)


def send_due_messages() -> list[threading.Thread]:
    events = Event.objects.filter(desk=OuterRef("desk"), pk__gt=OuterRef("cursor"))
    due = Delivery.objects.filter(webhook=OuterRef("pk"), state=State.PENDING, due__lte=timezone.now())
    return _crew.start(Webhook.objects.filter(Exists(events) | Exists(due) | ~Q(tree_stamp=F("desk__tree_stamp"))))


def take_turn(webhook: Webhook) -> None:
    end = time.monotonic() + TURN_SECONDS
    # Read anew for each message: an admin may have paused it, or changed its address or secret.
    row = leases.held(webhook).filter(paused=False)
    while time.monotonic() < end and row.filter(due__lte=timezone.now()).exists():
        webhook.refresh_from_db(fields=["url", "secret", "include_embargoed", "failures", "cursor"])
        outbox.collect(webhook)
        if not (delivery := _next_delivery(webhook)):
            break
        if _prepare(webhook, delivery):
            _attempt(webhook, delivery)
    leases.release(webhook)


_crew = leases.Crew(take_turn, lease=timedelta(minutes=1), at_once=50)


def _next_delivery(webhook: Webhook) -> Delivery | None:
    due = webhook.deliveries.filter(state=State.PENDING, due__lte=timezone.now()).order_by("due", "pk")
    return due.filter(is_backlog__in=[False]).first() or due.filter(is_backlog__in=[True]).first()


def _prepare(webhook: Webhook, delivery: Delivery) -> bool:
    """Give the message its text, if it has none yet. False if it may not go now."""
    state: dict[str, Any] = {}
    if delivery.article_id:
        article = Article.objects.filter(pk=delivery.article_id).defer("body").first()
        if article is None:
            _update(delivery, state=State.REPLACED, answer="The article no longer exists.")
            return False
        if _must_hold(webhook, article):
            _update(delivery, state=State.HELD)
            return False
        state = messages.describe(webhook, article)
        # What was just read may include a decision that can still be undone. It is collected first.
        if outbox.unread_events(webhook).filter(article_id=article.pk).exists():
            return False
        if article.status == Status.WITHDRAWN:
            delivery.type = outbox.WITHDRAWN
    if not delivery.body:
        with transaction.atomic():
            row = outbox.hold_row(webhook)
            # Tied to the clock, so that it still rises after a restore, or when a webhook is removed and added again.
            row.update(sequence=Greatest(F("sequence") + 1, int(timezone.now().timestamp() * 1000)))
            outbox.replace_retries(webhook, [delivery.article_id] if delivery.article_id else [])
            delivery.body = messages.body_of(webhook, delivery, row.values_list("sequence", flat=True).get(), state)
            _update(delivery, body=delivery.body, type=delivery.type)
    return True


def _must_hold(webhook: Webhook, article: Article) -> bool:
    if webhook.include_embargoed or not article.is_embargoed:
        return False
    # A receiver that already has the article must still learn that it is withdrawn.
    told = webhook.deliveries.filter(article_id=article.pk, state=State.DELIVERED)
    return not (article.status == Status.WITHDRAWN and told.exists())


def _attempt(webhook: Webhook, delivery: Delivery) -> None:
    headers = messages.headers_for(webhook, delivery)
    try:
        reply = outgoing.post(webhook.url, delivery.body.encode(), seconds=SECONDS, headers=headers)
    except RequestFailed as problem:
        _record_failure(webhook, delivery, None, str(problem))
        return
    if not reply.ok:
        excerpt = " ".join(reply.body.decode(errors="replace").replace("\0", "").split())
        _record_failure(webhook, delivery, reply, f"{reply.status_line}: {excerpt}" if excerpt else reply.status_line)
        return
    now = timezone.now()
    with transaction.atomic():
        Webhook.objects.filter(pk=webhook.pk).update(succeeded=now, failures=0, problem="")
        _update(delivery, state=State.DELIVERED, attempts=F("attempts") + 1, attempted=now, answer=reply.status_line)


@transaction.atomic
def _record_failure(webhook: Webhook, delivery: Delivery, reply: Reply | None, answer: str) -> None:
    now, asked = timezone.now(), reply.retry_after if reply else timedelta()
    health: dict[str, Any] = {"failures": F("failures") + 1, "problem": answer}
    if reply and reply.status == 410:
        health |= {"paused": True, "problem": "The receiver asked for no more messages (410 Gone)."}
    elif reply is None or reply.status in OVERLOADED:
        health["due"] = now + max(asked, min(timedelta(seconds=2 ** min(webhook.failures, 10)), LONGEST_REST))
    Webhook.objects.filter(pk=webhook.pk).update(**health)
    attempt = {"attempts": F("attempts") + 1, "attempted": now, "answer": answer}
    if delivery.attempts < len(RETRY_WAITS) and delivery.type != messages.TEST:
        _update(delivery, due=now + max(asked, RETRY_WAITS[delivery.attempts]), **attempt)
    else:
        _update(delivery, state=State.FAILED, **attempt)


def _update(delivery: Delivery, **fields: Any) -> None:
    Delivery.objects.filter(pk=delivery.pk).update(**fields)

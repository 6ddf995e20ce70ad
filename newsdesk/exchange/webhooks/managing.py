"""What admins do with webhooks. None of it sends anything: it leaves rows for the worker."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from newsdesk.core import broker
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.exchange import leases
from newsdesk.exchange.models import Delivery, Webhook
from newsdesk.exchange.models.webhooks import new_secret
from newsdesk.exchange.webhooks import messages, outbox
from newsdesk.taxonomy.tree import tree_of

MAX_WEBHOOKS = 20
KEEP_LOG = timedelta(days=30)
SEND_TASK = "newsdesk.exchange.tasks.send_webhooks"
RESENT = "article.resent"


@transaction.atomic
def save_webhook(webhook: Webhook) -> None:
    """Add a webhook, which hears of what happens from now on, or store its new settings."""
    if webhook.pk:
        webhook.save(update_fields=["url", "name", "include_embargoed"])
        webhook.deliveries.filter(state=Delivery.State.HELD).update(state=Delivery.State.PENDING)
        _try_now(webhook)
        return
    desk = webhook.desk
    if desk.webhooks.count() >= MAX_WEBHOOKS:
        raise Refusal(f"There are already {MAX_WEBHOOKS} webhooks, which is the limit.")
    webhook.cursor = outbox.last_event_id(desk)
    webhook.tree_stamp = Desk.objects.values_list("tree_stamp", flat=True).get(pk=desk.pk)
    webhook.codes = outbox.codes_in(tree_of(desk))
    webhook.save()


def pause(webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(paused=True)


def resume(webhook: Webhook) -> None:
    """What happened during the pause is sent now."""
    _try_now(webhook, paused=False)


def replace_secret(webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(secret=new_secret())


def send_test(webhook: Webhook) -> None:
    webhook.deliveries.create(type=messages.TEST)
    _try_now(webhook)


def resend(webhook: Webhook, deliveries: QuerySet[Delivery]) -> int:
    """Try waiting messages at once. For the others, send each article as it is now, which is never out of date."""
    now = timezone.now()
    count = deliveries.filter(state=Delivery.State.PENDING, attempts__gt=0).update(due=now)
    ended = deliveries.exclude(state__in=outbox.OPEN).values_list("article_id", flat=True)
    article_ids = sorted(filter(None, set(ended)))
    for start in range(0, len(article_ids), outbox.BATCH_SIZE):
        batch = article_ids[start : start + outbox.BATCH_SIZE]
        with transaction.atomic():
            outbox.hold_row(webhook)
            outbox.add_causes(webhook, [outbox.Cause(pk, RESENT, now) for pk in batch])
    _try_now(webhook)
    return count + len(article_ids)


def forget_old_deliveries() -> None:
    old = Delivery.objects.filter(created__lt=timezone.now() - KEEP_LOG).exclude(state__in=outbox.OPEN)
    while ids := list(old.values_list("pk", flat=True)[:2000]):
        Delivery.objects.filter(pk__in=ids).delete()


def _try_now(webhook: Webhook, **fields: Any) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(due=timezone.now(), **fields)
    broker.wake(SEND_TASK, queue=leases.QUEUE)

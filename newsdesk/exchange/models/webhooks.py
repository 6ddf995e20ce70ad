import base64
import secrets

from django.db import models
from django.utils import timezone

from newsdesk.core.models import Desk
from newsdesk.exchange.models.remote import Remote


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def new_message_id() -> str:
    return "msg_" + secrets.token_hex(12)


class Webhook(Remote):
    """A receiver that is told how the desk's articles are filed."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="webhooks")
    secret = models.CharField(max_length=100, default=new_secret)
    include_embargoed = models.BooleanField(default=False)
    # The last event that has been turned into deliveries, and the last sequence number given out.
    cursor = models.BigIntegerField()
    sequence = models.BigIntegerField(default=0)
    # The tree as the receiver knows it: for each category key, the code it answers to and its parent's.
    tree_stamp = models.UUIDField()
    codes = models.JSONField()


class Delivery(models.Model):
    """One message to a webhook, and its line in the log."""

    class State(models.TextChoices):
        PENDING = "pending"
        HELD = "held", "Held by an embargo"
        DELIVERED = "delivered"
        FAILED = "failed"
        CANCELLED = "cancelled", "Cancelled by an undo"
        REPLACED = "replaced", "Replaced by a later message"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    message_id = models.CharField(max_length=40, default=new_message_id)
    # Not a foreign key, as in the event log. Empty for a test message.
    article_id = models.BigIntegerField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    type = models.CharField(max_length=40)
    # What has happened since the receiver was last told, as [type, decision id]. An undo takes its decision out.
    causes = models.JSONField(default=list)
    # One of the thousands that a merge or move can bring, which today's decisions go ahead of.
    is_backlog = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    due = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)
    attempted = models.DateTimeField(null=True)
    answer = models.TextField(blank=True)
    # Written at the first attempt, so that every retry says the same.
    body = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["webhook", "state", "is_backlog", "due"], name="delivery_next"),
            models.Index(fields=["webhook", "article_id"], name="delivery_by_article"),
        ]

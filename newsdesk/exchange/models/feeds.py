from django.db import models
from django.utils import timezone

from newsdesk.articles.models import Kind
from newsdesk.core.models import Desk
from newsdesk.exchange.models.remote import Remote

INTERVALS = {
    1: "Every minute",
    5: "Every 5 minutes",
    15: "Every 15 minutes",
    60: "Every hour",
    360: "Every 6 hours",
    1440: "Once a day",
}


class Feed(Remote):
    """An address that is polled for articles. Its name is their source."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="feeds")
    # Made from its first address, so a feed that moves, or is removed and added again, still knows its articles.
    channel = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.NEWS)
    minutes = models.PositiveIntegerField(choices=INTERVALS, default=15)
    full_text = models.BooleanField(default=False)
    polled = models.DateTimeField(null=True)
    last_article = models.DateTimeField(null=True)
    article_count = models.PositiveIntegerField(default=0)
    # What was wrong with single items in the last poll that had new ones.
    warning = models.TextField(blank=True)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    # Fingerprints of the items that it listed last, which need not be looked at again.
    seen = models.JSONField(default=list)

    @property
    def is_polling(self) -> bool:
        now = timezone.now()
        return not self.paused and (self.due <= now or self.leased_until > now)

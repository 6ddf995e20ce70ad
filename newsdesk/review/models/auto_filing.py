from django.db import models
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.models import Desk


class AutoFiling(models.Model):
    """A desk files automatically while it has one of these that is not paused."""

    desk = models.OneToOneField(Desk, models.CASCADE, primary_key=True, related_name="auto_filing")
    # The share that must be exactly right, and the model's certainty from which that held.
    level = models.FloatField()
    certainty = models.FloatField()
    started = models.DateTimeField(default=timezone.now)
    pause_reason = models.TextField(blank=True)


class SpotCheck(models.Model):
    """An article that would have been auto-filed, and goes to an editor to keep auto-filing honest."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="spot_check")
    desk = models.ForeignKey(Desk, models.CASCADE, related_name="spot_checks")
    created = models.DateTimeField(default=timezone.now)

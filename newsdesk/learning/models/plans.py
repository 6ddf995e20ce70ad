import calendar
from datetime import time

from django.db import models
from django.utils import timezone

from newsdesk.core.models import Desk


class Frequency(models.TextChoices):
    NIGHTLY = "nightly", "Every night"
    WEEKLY = "weekly", "Every week"
    AFTER_DECISIONS = "decisions", "After a number of new decisions"
    NEVER = "never", "Only when an admin asks"


class Plan(models.Model):
    """How and when a desk trains."""

    desk = models.OneToOneField(Desk, models.CASCADE, primary_key=True, related_name="+")
    # The classifier's settings, where they differ from its defaults. The language is the desk's.
    settings = models.JSONField(default=dict)
    frequency = models.CharField(max_length=10, choices=Frequency, default=Frequency.NIGHTLY)
    weekday = models.PositiveSmallIntegerField(choices=list(enumerate(calendar.day_name)), default=6)
    time_of_day = models.TimeField(default=time(2))
    decisions = models.PositiveIntegerField(default=200)
    # Scheduled times up to this moment have been dealt with.
    checked = models.DateTimeField(default=timezone.now)
    # A run was asked for while another was under way.
    run_again = models.BooleanField(default=False)
    # Set by a rollback: new versions then wait for an admin.
    promotion_paused = models.BooleanField(default=False)

from django.db import models
from django.utils import timezone

from newsdesk.core.models import Desk, Job


class Tuning(models.Model):
    """One search for better classifier settings."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="tunings")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    minutes = models.FloatField()
    # Where the search starts, and the decisions that it sees: a resumed one goes on with the same.
    settings = models.JSONField()
    last_decision_id = models.BigIntegerField()
    created = models.DateTimeField(default=timezone.now)

    finished = models.DateTimeField(null=True)
    conclusions = models.JSONField(default=list)
    tables = models.JSONField(default=list)
    report = models.TextField(blank=True)
    # Empty unless other settings scored better in the final check.
    changes = models.JSONField(default=dict)
    is_clear = models.BooleanField(default=False)

    applied = models.DateTimeField(null=True)
    training = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")


class TuningStep(models.Model):
    """A finished piece of an unfinished search."""

    tuning = models.ForeignKey(Tuning, models.CASCADE, related_name="steps")
    key = models.CharField(max_length=64)
    result = models.JSONField()

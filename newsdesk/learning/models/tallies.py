"""Editors' decisions summed by day, so that reports take the same time however long the archive is."""

from django.db import models

from newsdesk.articles.models import Source
from newsdesk.core.models import Desk
from newsdesk.suggesting.models import ModelVersion


class TallyCursor(models.Model):
    desk = models.OneToOneField(Desk, models.CASCADE, primary_key=True, related_name="+")
    last_event_id = models.BigIntegerField()
    # Days are the desk's, so another zone means counting afresh.
    time_zone = models.CharField(max_length=64)


class DayTally(models.Model):
    desk = models.ForeignKey(Desk, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    model_version = models.ForeignKey(ModelVersion, models.CASCADE, null=True, related_name="+")
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+")
    reviewed = models.PositiveIntegerField(default=0)
    # Those filed singly, with a model's suggestions on screen.
    judged = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    corrections = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["desk", "day"], name="tally_by_day")]


class CategoryTally(models.Model):
    desk = models.ForeignKey(Desk, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    category_key = models.CharField(max_length=12)
    kept = models.PositiveIntegerField(default=0)
    dropped = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["desk", "day"], name="category_tally_by_day"),
            models.Index(fields=["category_key", "day"], name="category_tally_by_key"),
        ]


class QueueLength(models.Model):
    """How many articles were waiting at the end of a day."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    waiting = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["desk", "day"], name="one_queue_length_a_day")]

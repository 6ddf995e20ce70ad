from django.db import models
from django.utils import timezone

from classifier import Tally
from newsdesk.learning.comparison import Comparison
from newsdesk.review.models import Decision
from newsdesk.suggesting.models import ModelVersion


class Estimated(models.Model):
    """Cross-validated counts of suggestions that were right and wrong, and of categories that were missed."""

    right = models.PositiveIntegerField()
    wrong = models.PositiveIntegerField()
    missed = models.PositiveIntegerField()

    class Meta:
        abstract = True

    @property
    def tally(self) -> Tally:
        return Tally(self.right, self.wrong, self.missed)


class Report(Estimated):
    """What a version learned from, how well it is expected to do, and why it did or did not go live."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="report")
    # It learned from no decision with a higher id.
    last_decision_id = models.BigIntegerField()
    # A digest of everything that went into it, by which the schedule sees that nothing is new.
    fingerprint = models.CharField(max_length=32)
    seconds = models.FloatField()
    # More cross-validated estimates.
    exact = models.FloatField()
    rules_only_f1 = models.FloatField()
    threshold = models.FloatField()
    # A `Comparison` with the version that was live, if there was one.
    comparison = models.JSONField(null=True)
    outcome = models.TextField(blank=True)

    @property
    def compared(self) -> Comparison | None:
        return Comparison.from_dict(self.comparison) if self.comparison else None


class CategoryReport(Estimated):
    """A version's cross-validated results for one category. They are pruned with its file."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="category_reports")
    category_key = models.CharField(max_length=12)
    # By other categories' keys: how often this was suggested in their place, and they in its place.
    suggested_instead_of = models.JSONField(default=dict)
    lost_to = models.JSONField(default=dict)
    # For each step of `findings.THRESHOLDS`: how many articles reach it that do, and that do not, belong here.
    reached = models.JSONField(default=list)


class Doubt(models.Model):
    """A decision that a model, fitted without that article, strongly disagrees with."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="doubts")
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="+")
    category_key = models.CharField(max_length=12)
    # Whether people chose the category. The model thinks the opposite.
    chosen = models.BooleanField()
    # How far the model can be trusted on it, from 0 to 1.
    strength = models.FloatField()


class Reaffirmation(models.Model):
    """An admin took a second look at a decision and let it stand."""

    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="reaffirmation")
    user_name = models.TextField()
    created = models.DateTimeField(default=timezone.now)

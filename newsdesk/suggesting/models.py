from django.db import models
from django.db.models import Q
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.models import Desk
from newsdesk.taxonomy.models import Category


class ModelVersion(models.Model):
    """One trained model. The row is kept for good, as history; its `ModelFile` may be pruned."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="model_versions")
    number = models.PositiveIntegerField()
    is_live = models.BooleanField(default=False)
    # When it last went live. If the live file is damaged, the version that served before it steps in.
    promoted = models.DateTimeField(null=True)
    # Why its file could not be loaded.
    damage = models.TextField(blank=True)
    settings = models.JSONField(default=dict)
    example_count = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["desk", "number"], name="one_version_for_a_number"),
            models.UniqueConstraint(fields=["desk"], condition=Q(is_live=True), name="one_live_model"),
        ]

    def __str__(self) -> str:
        return f"version {self.number}"


class ModelFile(models.Model):
    """A version's bytes, apart from its row so that no list ever reads them."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="file")
    categories = models.BinaryField()
    # The yes-or-no model for "not for us", once there are rejections to learn from.
    relevance = models.BinaryField(null=True)


class SuggestionSet(models.Model):
    """What a model said about an article at one time."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="suggestion_sets")
    # Empty when only the desk's keywords spoke.
    model_version = models.ForeignKey(ModelVersion, models.RESTRICT, null=True, related_name="suggestion_sets")
    is_current = models.BooleanField(default=True)
    # A decision was made on it, so it is kept when a newer set replaces it.
    was_judged = models.BooleanField(default=False)
    certainty = models.FloatField(default=0)
    # Of the text that it speaks about.
    content_hash = models.CharField(max_length=32, blank=True)
    # Why the article seems not to be for this desk, in the form of one suggestion.
    off_topic = models.JSONField(null=True)
    # Why there are no suggestions, if the classifier failed on this article.
    failure = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    alternatives = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["article"], condition=Q(is_current=True), name="one_current_set")
        ]


class Suggestion(models.Model):
    suggestion_set = models.ForeignKey(SuggestionSet, models.CASCADE, related_name="suggestions")
    category = models.ForeignKey(Category, models.CASCADE, related_name="+")
    confidence = models.FloatField()
    best_guess = models.BooleanField(default=False)
    # It came from the category's name or keywords, not from anything learned.
    by_keywords = models.BooleanField(default=False)
    words = models.JSONField(default=list)
    # The conditions and record as they were made. Categories in it are keys, and are named when it is shown.
    rule = models.JSONField()

    class Meta:
        ordering = ["pk"]

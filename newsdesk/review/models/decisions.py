from django.db import models
from django.db.models import Q
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.models import Desk, User
from newsdesk.suggesting.models import ModelVersion, SuggestionSet
from newsdesk.taxonomy.models import Category


class Method(models.TextChoices):
    SINGLE = "single", "singly"
    BULK = "bulk", "in bulk"
    COPIED = "copied", "copied from a duplicate"
    IMPORTED = "imported", "imported"
    AUTOMATIC = "automatic", "automatically"
    # Single categories of an earlier decision were changed, and the rest was not looked at again.
    AMENDED = "amended", "by amending an earlier decision"


class Decision(models.Model):
    """What was decided about an article. Decisions are only added to; an undo voids one."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="decisions", db_index=False)
    article = models.ForeignKey(Article, models.CASCADE, related_name="decisions")
    method = models.CharField(max_length=10, choices=Method)
    # "Not for us". With no categories and this unset, the article belongs here but fits no category.
    rejected = models.BooleanField(default=False)
    # The article's latest decision that is not void.
    is_current = models.BooleanField(default=True)
    voided = models.DateTimeField(null=True)
    # Decisions that were made in one go share this, and are undone together.
    batch = models.UUIDField(null=True, db_index=True)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="decisions")
    user_name = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    # For an amendment: when the article was last judged against the whole tree.
    judged_in_full = models.DateTimeField(null=True)
    suggestion_set = models.ForeignKey(SuggestionSet, models.RESTRICT, null=True, related_name="decisions")
    model_version = models.ForeignKey(ModelVersion, models.RESTRICT, null=True, related_name="decisions")
    # Categories dropped plus categories added; empty when there were no suggestions to judge.
    corrections = models.PositiveIntegerField(null=True)
    # Category keys: those chosen, the primary one first, and those that were suggested and ticked.
    categories = models.JSONField(default=list)
    suggested = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["article"], condition=Q(is_current=True), name="one_current_decision")
        ]
        indexes = [models.Index(fields=["desk", "method", "created"], name="decision_recent")]


class Filing(models.Model):
    """An article under a category, by its current decision. It lets the database count and filter by category."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="filings", db_index=False)
    category = models.ForeignKey(Category, models.RESTRICT, related_name="filings", db_index=False)
    position = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "category"], name="filed_once")]
        indexes = [models.Index(fields=["category", "article"], name="filing_by_category")]

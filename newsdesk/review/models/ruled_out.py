from django.db import models
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.taxonomy.models import Category


class RuledOut(models.Model):
    """Someone said that an article, filed before a category existed, does not belong under it."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="ruled_out")
    category = models.ForeignKey(Category, models.CASCADE, related_name="ruled_out", db_index=False)
    user_name = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["category", "article"], name="ruled_out_once")]

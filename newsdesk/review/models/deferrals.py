from django.db import models
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.models import User


class Deferral(models.Model):
    """An editor left an article undecided: they skipped it, or passed it to a colleague."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="deferrals")
    editor = models.ForeignKey(User, models.CASCADE, related_name="+")
    # Empty for a skip.
    colleague = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    note = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now, db_index=True)

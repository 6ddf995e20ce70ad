from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone


class Remote(models.Model):
    """Another server that a worker talks to. One worker at a time holds its lease."""

    url = models.CharField(max_length=2000)
    name = models.CharField(max_length=200, blank=True)
    paused = models.BooleanField(default=False)
    # It is left alone until then.
    due = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(default=timezone.now)
    succeeded = models.DateTimeField(null=True)
    # How many tries in a row have failed, and why the last one did.
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name or urlsplit(self.url).hostname or ""

    @property
    def shown_url(self) -> str:
        """Without a user name and password."""
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()

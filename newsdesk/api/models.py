from django.db import models
from django.utils import timezone

from newsdesk.core.models import Desk, User

DEFAULT_RATE = 12_000
MAX_RATE = 1_000_000


class TokenRole(models.TextChoices):
    READER = "reader", "Reader: reads articles, categories, changes and Atom feeds"
    EDITOR = "editor", "Editor: also submits articles, asks for suggestions and records decisions"
    ADMIN = "admin", "Admin: can also ask for embargoed articles"


class Token(models.Model):
    """A key to one desk's API. It acts in its user's name, and can never do more than they can."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="tokens")
    # The token outlives its user, since the articles that it brought are known by it. It can then be renewed.
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="tokens")
    name = models.CharField(max_length=100)
    role = models.CharField(max_length=10, choices=TokenRole, default=TokenRole.EDITOR)
    # Requests a minute.
    rate = models.PositiveIntegerField(default=DEFAULT_RATE)
    # The secret is stored only as a hash; its last characters help people tell tokens apart.
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)
    revoked = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def channel(self) -> str:
        return f"token:{self.pk}"

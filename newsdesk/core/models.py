import uuid
from typing import ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone


class PeopleManager(UserManager["User"]):
    use_in_migrations = False

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractUser):
    """A person who signs in. A superuser is an admin of every desk."""

    # The issuer and subject by which the single sign-on provider knows them.
    openid_identity = models.TextField(null=True, unique=True, editable=False)

    objects: ClassVar[PeopleManager] = PeopleManager()

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_account_for_a_name")]

    def __str__(self) -> str:
        return self.get_full_name() or self.username


class Desk(models.Model):
    """One site or market, with its own tree, language, sources, members and model."""

    # The default desk's pages have no prefix, so someone with one desk never meets the word.
    DEFAULT_SLUG = "default"

    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=100)
    language = models.CharField(max_length=12, default="en")
    time_zone = models.CharField(max_length=64, default="UTC")
    is_demo = models.BooleanField(default=False)
    # An admin has put the first-run guide away.
    is_set_up = models.BooleanField(default=False)
    # Changes with every change to the categories, so that each process can keep the tree in memory.
    tree_stamp = models.UUIDField(default=uuid.uuid4, editable=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def prefix(self) -> str:
        return "" if self.slug == self.DEFAULT_SLUG else f"/desks/{self.slug}"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class Role(models.TextChoices):
    EDITOR = "editor"
    ADMIN = "admin"


class Membership(models.Model):
    desk = models.ForeignKey(Desk, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["desk", "user"], name="one_role_on_a_desk")]


class Attempts(models.Model):
    """How often something limited has been tried, in the window that ends at `until`."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    until = models.DateTimeField()


class Job(models.Model):
    """One piece of background work. This row is the record of it; a Celery message only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="jobs")
    name = models.CharField(max_length=40)
    arguments = models.JSONField(default=dict)
    # Jobs that share a lane never overlap.
    lane = models.CharField(max_length=80, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    attempts = models.PositiveIntegerField(default=0)
    max_attempts = models.PositiveIntegerField(default=3)
    # When the sweep next steps in: to send a queued job again, or because a running job's lease ran out.
    overdue_at = models.DateTimeField(default=timezone.now)
    requested_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "overdue_at"], name="job_overdue"),
            models.Index(fields=["desk", "name", "-id"], name="job_latest"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["desk", "lane"], condition=Q(finished=None) & ~Q(lane=""), name="one_open_job_in_a_lane"
            )
        ]

    @property
    def is_open(self) -> bool:
        return self.finished is None


class Event(models.Model):
    """One line of a desk's log, which is the article history, the webhooks' outbox and the API's change cursor."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="events", db_index=False)
    kind = models.CharField(max_length=40)
    # Not a foreign key: the log outlives what it speaks of.
    article_id = models.BigIntegerField(null=True, db_index=True)
    actor_name = models.TextField(blank=True)
    data = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["desk", "id"], name="event_cursor")]

import uuid

from django.db import models
from django.db.models import Q
from django.utils import timezone

from newsdesk.core.models import Desk, User


def new_key() -> str:
    return uuid.uuid4().hex


class Source(models.Model):
    """Who published an article: an agency, a paper, a site."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="sources")
    name = models.TextField()
    folded_name = models.TextField()

    class Meta:
        ordering = ["folded_name"]
        constraints = [models.UniqueConstraint(fields=["desk", "folded_name"], name="one_source_for_a_name")]

    def __str__(self) -> str:
        return self.name


class Status(models.TextChoices):
    WAITING = "waiting"
    REVIEWED = "reviewed"
    AUTO_FILED = "auto_filed", "Auto-filed"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"


class Kind(models.TextChoices):
    NEWS = "news"
    REPORT = "report"
    EVENT = "event"


_FILTERED_BY = ("source", "kind", "certainty")


class ArticleQuerySet(models.QuerySet["Article"]):
    def waiting(self) -> "ArticleQuerySet":
        return self.filter(status=Status.WAITING)

    def embargoed(self) -> "ArticleQuerySet":
        return self.filter(embargoed_until__gt=timezone.now())

    def released(self) -> "ArticleQuerySet":
        """Those that may leave the building: not, or no longer, under embargo."""
        return self.filter(Q(embargoed_until=None) | Q(embargoed_until__lte=timezone.now()))


class Article(models.Model):
    desk = models.ForeignKey(Desk, models.CASCADE, related_name="articles", db_index=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    # What the status goes back to if the source lifts its withdrawal.
    status_before_withdrawal = models.CharField(max_length=10, choices=Status, blank=True)
    # Rises with every decision and change of text, so that a stale tab can be told from a current one.
    version = models.PositiveIntegerField(default=1)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.NEWS)
    source = models.ForeignKey(Source, models.RESTRICT, null=True, related_name="articles")
    published = models.DateTimeField(null=True)
    received = models.DateTimeField(default=timezone.now)
    # `published`, or failing that `received`: what lists are ordered and filtered by.
    dated = models.DateTimeField(default=timezone.now)
    urgent = models.BooleanField(default=False)
    embargoed_until = models.DateTimeField(null=True)
    # It has been under an embargo whose end is not in the event log yet.
    awaits_release = models.BooleanField(default=False)
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="duplicates")
    # The model's chance that its suggestions are exactly right. It is here so that one index can order the queue.
    certainty = models.FloatField(null=True)
    claimed_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    claimed_until = models.DateTimeField(null=True)
    # An editor changed the text, so an update from the source is kept as a revision and only offered.
    tidied = models.BooleanField(default=False)
    # The source changed the text much after the decision.
    changed_since_decision = models.BooleanField(default=False)

    key = models.CharField(max_length=64, default=new_key)
    channel = models.CharField(max_length=200)
    external_id = models.TextField(blank=True)
    url = models.TextField(blank=True)
    content_hash = models.CharField(max_length=32)
    wire_version = models.BigIntegerField(null=True)
    updated = models.DateTimeField(null=True)
    hints = models.JSONField(default=list)

    # The text comes last, so that SQLite reads the other columns without paging through it.
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)

    objects = ArticleQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["desk", "key"], name="one_article_for_a_key")]
        indexes = [
            # These two end in all that the queue and the list filter by, so that neither reads the wide rows.
            models.Index(
                fields=["desk", "status", "urgent", "dated", "id", *_FILTERED_BY, "claimed_by", "claimed_until"],
                name="article_queue",
            ),
            models.Index(fields=["desk", "dated", "id", "status", *_FILTERED_BY], name="article_list"),
            models.Index(fields=["desk", "content_hash"], name="article_content"),
            models.Index(
                fields=["desk", "duplicate_of"], condition=Q(duplicate_of__isnull=False), name="article_copies"
            ),
            models.Index(fields=["desk", "external_id", "channel"], name="article_external_id"),
            models.Index(fields=["desk", "url", "channel"], name="article_url"),
            models.Index(fields=["embargoed_until"], condition=Q(awaits_release=True), name="article_embargo"),
        ]

    def __str__(self) -> str:
        return self.title or self.body[:80] or "(no text)"

    @property
    def source_name(self) -> str:
        return self.source.name if self.source else ""

    @property
    def is_embargoed(self) -> bool:
        return self.embargoed_until is not None and self.embargoed_until > timezone.now()


class Revision(models.Model):
    """A text that the article had, or that its source sent and that is not the one shown."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="revisions")
    # Blank for a text from the source.
    editor_name = models.TextField(blank=True)
    # An update from the source that waits for an editor's yes or no, because they had tidied the text.
    offered = models.BooleanField(default=False)
    wire_version = models.BigIntegerField(null=True)
    content_hash = models.CharField(max_length=32)
    created = models.DateTimeField(default=timezone.now)
    title = models.TextField(blank=True)
    body = models.TextField(blank=True)


class Fingerprint(models.Model):
    """A number that near-duplicates are likely to share, and the first article that had it."""

    value = models.BigIntegerField(primary_key=True)
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")


class SuggestionRequest(models.Model):
    """An article that needs suggestions. A worker leases it by moving `due` ahead, and deletes it when done."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="suggestion_request")
    due = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)

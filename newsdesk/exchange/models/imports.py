import uuid

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.models import Desk, Job


class Import(models.Model):
    """One file of articles, from its upload to its result."""

    class State(models.TextChoices):
        DRAFT = "draft", "Not imported yet"
        STARTED = "started", "Partly imported"
        DONE = "done", "Imported"
        UNDOING = "undoing", "Partly undone"
        UNDONE = "undone", "Undone"

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="imports")
    name = models.TextField()
    user_name = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # Empty when the file is not kept: it came by command, or is too old.
    size = models.BigIntegerField(null=True)

    for_review = models.BooleanField(default=False)
    create_categories = models.BooleanField(default=False)
    day_first = models.BooleanField(null=True, blank=True)
    columns = models.JSONField(default=dict)
    # What the preview shows, for the choices above.
    preview = models.JSONField(null=True)

    # Its decisions carry this.
    batch = models.UUIDField(default=uuid.uuid4)
    # Rows dealt with so far, which is where a run that was cut off goes on.
    rows_done = models.PositiveIntegerField(default=0)
    counts = models.JSONField(default=dict)
    skipped = models.JSONField(default=dict)
    created_categories = models.JSONField(default=list)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_busy(self) -> bool:
        return self.job is not None and self.job.is_open

    @property
    def is_pending(self) -> bool:
        """Nothing of it is in the desk, so its choices are free to change."""
        return self.state in (self.State.DRAFT, self.State.UNDONE)


class UploadPart(models.Model):
    """A piece of the uploaded file. It is in the database because the worker may be on another machine."""

    run = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    content = models.BinaryField()


class ImportedArticle(models.Model):
    """An article that an import added or changed."""

    run = models.ForeignKey(Import, models.CASCADE, related_name="touched")
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    # For a changed one: the fields as they were, and the text that the import left it with.
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    content_hash = models.CharField(max_length=32, blank=True)


class RejectedRow(models.Model):
    run = models.ForeignKey(Import, models.CASCADE, related_name="rejected_rows")
    line = models.PositiveIntegerField()
    reason = models.TextField()
    # Its headings and cells, as JSON. PostgreSQL's own JSON type refuses the very bytes that get a row rejected.
    cells = models.TextField()

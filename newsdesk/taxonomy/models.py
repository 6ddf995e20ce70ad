import secrets
import uuid
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models, transaction
from django.db.models import F, Q
from django.utils import timezone

from newsdesk.core.models import Desk
from newsdesk.core.names import fold

MAX_NAME_LENGTH = 200
MAX_CODE_LENGTH = 200


def new_key() -> str:
    return secrets.token_hex(6)


def mark_tree_changed(desk_id: int) -> None:
    """Make every process reload the tree. Saving or deleting a category does this; bulk changes must call it."""
    Desk.objects.filter(pk=desk_id).update(tree_stamp=uuid.uuid4())


class Category(models.Model):
    """Everything refers to a category by its permanent key, so names, codes and places are free to change."""

    key = models.CharField(primary_key=True, max_length=12, default=new_key, editable=False)
    desk = models.ForeignKey(Desk, models.CASCADE, related_name="categories")
    # Only a top-level category has a `top_key`, and `parent` points at one: so the database holds two levels.
    top_key = models.CharField(max_length=12, unique=True, null=True, editable=False)
    parent = models.ForeignKey("self", models.RESTRICT, to_field="top_key", null=True, blank=True, related_name="+")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    folded_name = models.TextField(editable=False)
    code = models.CharField(max_length=MAX_CODE_LENGTH)
    uri = models.TextField(blank=True)
    description = models.TextField(blank=True)
    aliases = models.JSONField(default=list, blank=True)
    # The codes and URIs of a vocabulary's deeper concepts, which were folded into this category.
    folded_codes = models.JSONField(default=list, blank=True)
    keywords = models.JSONField(default=list, blank=True)
    # The confidence from which it is suggested, where an admin has overruled the model's own.
    threshold = models.FloatField(null=True, blank=True)
    position = models.IntegerField(default=0)
    retired = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="+")
    # Decisions made before this moment are no evidence against the category.
    created = models.DateTimeField(default=timezone.now)
    # Nor are those made while it was retired or merged away: pairs of Unix times, the last one open while it still is.
    absences = models.JSONField(default=list, editable=False)
    # What it was called before a rename or a move, so that an older archive still finds it.
    former_paths = models.JSONField(default=list, editable=False)

    class Meta:
        verbose_name_plural = "categories"
        constraints = [
            models.CheckConstraint(
                condition=Q(parent__isnull=True, top_key__isnull=False, top_key=F("key"))
                | Q(parent__isnull=False, top_key__isnull=True),
                name="categories_have_two_levels",
            ),
            models.UniqueConstraint(fields=["desk", "code"], name="one_category_for_a_code"),
            models.UniqueConstraint(
                fields=["desk", "folded_name"], condition=Q(parent=None, merged_into=None), name="one_top_level_name"
            ),
            models.UniqueConstraint(
                fields=["parent", "folded_name"], condition=Q(merged_into=None), name="one_name_under_a_parent"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @transaction.atomic(savepoint=False)
    def save(self, *args: Any, **kwargs: Any) -> None:
        self.fill_derived_fields()
        super().save(*args, **kwargs)
        mark_tree_changed(self.desk_id)

    @transaction.atomic(savepoint=False)
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        mark_tree_changed(self.desk_id)
        return super().delete(*args, **kwargs)

    def fill_derived_fields(self) -> None:
        self.top_key = None if self.parent_id else self.key
        self.folded_name = fold(self.name)
        self.code = self.code or self.key


class Action(models.TextChoices):
    ADD = "add"
    EDIT = "edit"
    REORDER = "reorder"
    MOVE = "move"
    MERGE = "merge"
    RETIRE = "retire"
    RESTORE = "restore"
    DELETE = "delete"
    IMPORT = "import"
    UNDO = "undo"


class Change(models.Model):
    """One change to a desk's tree, with what it takes to undo it."""

    desk = models.ForeignKey(Desk, models.CASCADE, related_name="category_changes")
    action = models.CharField(max_length=10, choices=Action)
    summary = models.TextField()
    actor_name = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    undoes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    is_undone = models.BooleanField(default=False)
    # Category key -> the fields that differ. A category that was added is only in `after`, a deleted one in `before`.
    before = models.JSONField(encoder=DjangoJSONEncoder)
    after = models.JSONField(encoder=DjangoJSONEncoder)

    class Meta:
        ordering = ["-pk"]

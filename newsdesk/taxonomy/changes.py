"""Saving a draft of the tree: checked, recorded so that it can be undone, and announced in the event log."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.utils import timezone

from newsdesk.core import events, jobs
from newsdesk.core.errors import Refusal
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk, User
from newsdesk.taxonomy.draft import RECORDED_FIELDS, Draft, Values
from newsdesk.taxonomy.models import Action, Category, Change, mark_tree_changed

_FIELDS_THAT_SUGGEST = {"name", "keywords", "parent_id", "retired", "merged_into_id"}
_FORMER_PATHS_KEPT = 20


class TreeChanged(Refusal):
    def __init__(self) -> None:
        super().__init__("The categories changed while you were looking, so nothing was saved. Check the new preview.")


@contextmanager
def drafting(desk: Desk, seen_stamp: UUID | None = None) -> Iterator[Draft]:
    """A draft to `save`, while no one else can change the tree. `seen_stamp` is that of the tree previewed."""
    with transaction.atomic():
        lock(desk.pk, "tree")
        if seen_stamp and not Desk.objects.filter(pk=desk.pk, tree_stamp=seen_stamp).exists():
            raise TreeChanged
        yield Draft(desk)


def save(draft: Draft, action: Action, summary: str, by: User | None) -> Change | None:
    """Store the draft, unless it changes nothing."""
    draft.check()
    before, after = draft.differences()
    if not before and not after:
        return None
    _write(draft, {*after, *_note_history(draft)}, deleted=before.keys() - after.keys())
    change = Change.objects.create(
        desk=draft.desk,
        action=action,
        summary=summary,
        actor_name=str(by or ""),
        undoes=draft.undoes,
        before=before,
        after=after,
    )
    _mark_undone(change)
    if changes_suggestions(before | after) and draft.desk.articles.filter(status="waiting").exists():
        jobs.queue_once(draft.desk, "refresh suggestions")
    events.append([events.event(draft.desk.pk, "category.changed", actor=by, action=action, keys=[*before | after])])
    return change


def changes_suggestions(values: Values) -> bool:
    return any(_FIELDS_THAT_SUGGEST & fields.keys() for fields in values.values())


def _mark_undone(change: Change) -> None:
    # Undoing an undo puts the first change back in force, and so on down the line.
    earlier, is_undone = change.undoes_id, True
    while earlier:
        row = Change.objects.filter(pk=earlier)
        row.update(is_undone=is_undone)
        earlier, is_undone = row.values_list("undoes", flat=True).get(), not is_undone


def _note_history(draft: Draft) -> set[str]:
    """Note the paths that end here, and who leaves or rejoins the choice. No undo takes these facts back."""
    now, noted = timezone.now().timestamp(), set()
    for key, node in draft.tree().nodes.items():
        category, old = draft[key], draft.original.nodes.get(key)
        if old and old.path != node.path:
            earlier = [path for path in category.former_paths if path not in (old.path, node.path)]
            category.former_paths = [*earlier, old.path][-_FORMER_PATHS_KEPT:]
            noted.add(key)
        is_away = bool(category.absences) and category.absences[-1][1] is None
        if node.is_active and is_away:
            category.absences[-1][1] = now
            noted.add(key)
        elif not node.is_active and not is_away:
            category.absences.append([now, None])
            noted.add(key)
    return noted


def _write(draft: Draft, changed: set[str], deleted: set[str]) -> None:
    # Two categories may trade names or codes, and the database checks row by row: so first put both aside.
    placeholder = Concat(Value("\t"), F("key"))
    Category.objects.filter(pk__in=changed | deleted).update(folded_name=placeholder, code=placeholder)
    rows = [draft[key] for key in changed]
    for row in rows:
        row.fill_derived_fields()
    Category.objects.bulk_create(
        rows,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=[*RECORDED_FIELDS, "top_key", "folded_name", "absences", "former_paths"],
    )
    if deleted:
        Category.objects.filter(pk__in=deleted).delete()
    mark_tree_changed(draft.desk.pk)

"""Taking a change back. An undo is a change like any other: it is previewed, recorded, and can be undone."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from newsdesk.core.errors import Refusal
from newsdesk.taxonomy.draft import Draft
from newsdesk.taxonomy.editing import KeysInUse
from newsdesk.taxonomy.models import Category, Change


def undo(draft: Draft, change_id: int, keys_in_use: KeysInUse) -> str:
    """Reverse any earlier change, so long as no later one has built on it."""
    change = Change.objects.get(desk=draft.desk, pk=change_id)
    if change.is_undone:
        raise Refusal("That change has already been undone.")
    for key, old in change.before.items():
        if key in change.after:
            _put_back(draft, key, old, change.after[key])
        elif key not in draft.categories:
            draft.categories[key] = _revived(draft, key, old, change.created)
    _take_out(draft, (change.after.keys() - change.before.keys()) & draft.categories.keys(), keys_in_use)
    draft.undoes = change
    verb, _, original = change.summary.partition(": ")
    if change.undoes_id:
        return f"{'Redid' if verb == 'Undid' else 'Undid'}: {original}"
    return f"Undid: {change.summary}"


def _put_back(draft: Draft, key: str, old: dict[str, Any], new: dict[str, Any]) -> None:
    if key not in draft.categories:
        raise Refusal("A category that this change touched has been deleted since. Undo that first.")
    category = draft[key]
    # Other changes shift positions too, and an old one is always safe to go back to.
    if any(getattr(category, field) not in (new[field], old[field]) for field in new if field != "position"):
        raise Refusal(f"“{draft.original.nodes[key].path}” has been changed again since. Undo that first.")
    for field, value in old.items():
        setattr(category, field, value)


def _revived(draft: Draft, key: str, values: dict[str, Any], deleted: datetime) -> Category:
    category = Category(desk=draft.desk, key=key, **values | {"created": datetime.fromisoformat(values["created"])})
    if not category.absences or category.absences[-1][1] is not None:
        category.absences = [*category.absences, [deleted.timestamp(), None]]
    return category


def _take_out(draft: Draft, added: Collection[str], keys_in_use: KeysInUse) -> None:
    """Delete what the change added, or retire it where editors have used it since."""
    for category in draft.categories.values():
        holder = category.merged_into_id or category.parent_id or ""
        is_merged_since = category.key in added and category.merged_into_id and category.merged_into_id not in added
        if is_merged_since or (category.key not in added and holder in added):
            name = draft[holder].name if holder in added else category.name
            raise Refusal(f"A later change has built on “{name}”. Undo that first.")
    kept = keys_in_use(draft.desk, added)
    while (
        needed := {draft[key].merged_into_id or draft[key].parent_id or key for key in kept}.intersection(added) - kept
    ):
        kept |= needed
    for key in added:
        if key in kept:
            draft[key].retired = True
        else:
            del draft.categories[key]

"""What an admin can do to one category. Each changes a draft, and says what it did for the record."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.core.names import fold
from newsdesk.taxonomy.draft import POSITION_STEP, Draft, checked_code, checked_keywords, checked_name, distinct, is_uri
from newsdesk.taxonomy.models import Category

KeysInUse = Callable[[Desk, Collection[str]], set[str]]
"""Tells which of these categories some decision refers to. Decisions belong to a later app."""


@dataclass(frozen=True, slots=True)
class Details:
    name: str
    description: str = ""
    keywords: Sequence[str] = ()
    aliases: Sequence[str] = ()
    # Left empty, the code stays, or is made from the name.
    code: str = ""
    uri: str = ""


def add(draft: Draft, parent_key: str | None, details: Details) -> str:
    if parent_key:
        _top_level(draft, parent_key)
    category = draft.add(details.name, parent_key, code=details.code)
    _describe(category, details)
    return f"Added “{draft.path(category)}”"


def edit(draft: Draft, key: str, details: Details) -> str:
    category = _unmerged(draft, key)
    old_path, old_name = draft.path(category), category.name
    category.name = checked_name(details.name)
    category.code = checked_code(details.code) or category.code
    _describe(category, details)
    return f"Edited “{old_path}”" if category.name == old_name else f"Renamed “{old_path}” to “{category.name}”"


def reorder(draft: Draft, key: str, before_key: str | None) -> str:
    """Put the category ahead of this sibling, or with `None` last."""
    category = _unmerged(draft, key)
    siblings = draft.children(category.parent_id)
    others = [sibling for sibling in siblings if sibling is not category]
    if before_key and draft[before_key] not in others:
        raise Refusal("The categories changed while you were looking. Reload the page to see their order.")
    place = others.index(draft[before_key]) if before_key else len(others)
    if place != siblings.index(category):
        low = others[place - 1].position if place else others[0].position - 2 * POSITION_STEP
        high = others[place].position if before_key else low + 2 * POSITION_STEP
        category.position = (low + high) // 2
        if high - low < 2:
            for sibling in (*others[:place], category, *others[place:]):
                sibling.position = draft.next_position()
    where = f"before “{draft[before_key].name}”" if before_key else "last"
    return f"Put “{draft.path(category)}” {where}"


def move(draft: Draft, key: str, parent_key: str | None) -> str:
    category = _active(draft, key)
    old_path = draft.path(category)
    if parent_key == key:
        raise Refusal("A category cannot be put under itself.")
    if parent_key and draft.children(key):
        raise Refusal(
            f"“{category.name}” has subcategories, and the tree has two levels. Move them first, or merge it."
        )
    where = f"under “{_top_level(draft, parent_key).name}”" if parent_key else "to the top level"
    if parent_key != category.parent_id:
        category.parent_id, category.position = parent_key, draft.next_position()
    return f"Moved “{old_path}” {where}"


def merge(draft: Draft, key: str, target_key: str) -> str:
    """A parent's subcategories move under the target, where each merges with its namesake if it has one."""
    category, target = _unmerged(draft, key), _active(draft, target_key)
    summary = f"Merged “{draft.path(category)}” into “{draft.path(target)}”"
    children = draft.children(key)
    if category is target:
        raise Refusal("A category cannot be merged into itself.")
    if children and target.parent_id:
        raise Refusal(f"“{category.name}” has subcategories, so it can only be merged into a top-level category.")
    namesakes = {fold(child.name): child for child in draft.children(target_key)}
    for child in children:
        child.retired |= category.retired
        namesake = namesakes.get(fold(child.name))
        if namesake and (child.retired or not namesake.retired):
            child.merged_into_id = namesake.key
            continue
        if namesake:
            namesake.merged_into_id = child.key
        child.parent_id, child.position = target_key, draft.next_position()
    category.merged_into_id = target_key
    return summary


def retire(draft: Draft, key: str) -> str:
    category = _active(draft, key)
    category.retired = True
    return f"Retired “{draft.path(category)}”"


def restore(draft: Draft, key: str) -> str:
    """Bring back a retired or merged category, and its parent with it, but not its siblings."""
    category = draft[key]
    while category.parent_id and (target_key := draft[category.parent_id].merged_into_id):
        category.parent_id = draft[target_key].parent_id or target_key
    if category.parent_id and (parent := draft[category.parent_id]).retired:
        parent.retired = False
        for sibling in draft.children(parent.key):
            sibling.retired = True
    category.retired, category.merged_into_id = False, None
    return f"Restored “{draft.path(category)}”"


def delete(draft: Draft, key: str, keys_in_use: KeysInUse) -> str:
    """Remove a category, and its subcategories, if nothing was ever filed under any of them."""
    category = _unmerged(draft, key)
    summary, keys = f"Deleted “{draft.path(category)}”", draft.original.keys_under(key)
    if keys_in_use(draft.desk, keys):
        raise Refusal(
            f"Editors have decided on “{category.name}”, so it cannot be deleted. Retire or merge it instead."
        )
    for each in keys:
        del draft.categories[each]
    return summary


def _describe(category: Category, details: Details) -> None:
    if details.uri and not is_uri(details.uri):
        raise Refusal("A URI starts like https: or urn:, and has no spaces.")
    category.description, category.uri = details.description.strip(), details.uri
    category.keywords, category.aliases = checked_keywords(details.keywords), distinct(details.aliases)


def _unmerged(draft: Draft, key: str) -> Category:
    if draft[key].merged_into_id:
        raise Refusal(f"“{draft[key].name}” has been merged into “{draft.original.paths[key]}”.")
    return draft[key]


def _active(draft: Draft, key: str) -> Category:
    category = _unmerged(draft, key)
    if draft.original.nodes[key].retired:
        raise Refusal(f"“{category.name}” is retired. Restore it first.")
    return category


def _top_level(draft: Draft, key: str) -> Category:
    category = _active(draft, key)
    if category.parent_id:
        raise Refusal(f"“{category.name}” is a subcategory, and the tree has two levels.")
    return category

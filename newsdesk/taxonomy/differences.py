"""What a draft changes, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from newsdesk.taxonomy.draft import Draft
from newsdesk.taxonomy.tree import Node, Tree

_NAMES_SHOWN = 6


@dataclass(frozen=True, slots=True)
class Difference:
    key: str
    # As it is today; for a new category, as it would be.
    path: str
    is_new: bool
    details: tuple[str, ...]


def differences_in(draft: Draft) -> list[Difference]:
    old_tree, new_tree = draft.original, draft.tree()
    before, _ = draft.differences()
    found = []
    for key, new in new_tree.nodes.items():
        if (old := old_tree.nodes.get(key)) is None:
            aliases = [f"also known as {_some(new.aliases)}"] if new.aliases else []
            found.append(Difference(key, new.path, True, ("new, and retired" if new.retired else "new", *aliases)))
        elif old.merged_into and old.merged_into == new.merged_into:
            continue
        elif details := tuple(_details(old, new, new_tree, reordered="position" in before.get(key, ()))):
            found.append(Difference(key, old.path, False, details))
    gone = (node for key, node in old_tree.nodes.items() if key not in new_tree.nodes)
    return [*found, *(Difference(node.key, node.path, False, ("deleted",)) for node in gone)]


def _details(old: Node, new: Node, tree: Tree, *, reordered: bool) -> Iterator[str]:
    if new.merged_into:
        yield f"merged into “{tree.paths[new.key]}”"
        return
    if old.merged_into:
        yield "a category of its own again"
    if new.name != old.name:
        yield f"renamed to “{new.name}”"
    if new.parent_key != old.parent_key:
        yield f"moved under “{new.parent_name}”" if new.parent_key else "moved to the top level"
    elif reordered:
        yield "put in another place in the order"
    if new.retired != old.retired:
        yield "retired" if new.retired else "restored"
    if new.code != old.code:
        yield f"code changed from “{old.code}” to “{new.code}”"
    for field, label in (("description", "description"), ("uri", "URI"), ("folded_codes", "codes of deeper concepts")):
        if getattr(new, field) != getattr(old, field):
            yield f"{label} {'changed' if getattr(new, field) else 'removed'}"
    for field in ("keywords", "aliases"):
        had, has = getattr(old, field), getattr(new, field)
        if added := _not_in(has, had):
            yield f"{field} added: {_some(added)}"
        if removed := _not_in(had, has):
            yield f"{field} removed: {_some(removed)}"
        if had != has and not added and not removed:
            yield f"{field} reordered"


def _not_in(names: Sequence[str], others: Sequence[str]) -> list[str]:
    known = set(others)
    return [name for name in names if name not in known]


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(f"“{name}”" for name in names[:_NAMES_SHOWN]) + more

"""Adding the categories that an archive or a script names."""

from collections.abc import Iterable, Sequence

from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.core.names import fold
from newsdesk.core.wording import counted
from newsdesk.taxonomy import changes
from newsdesk.taxonomy.draft import Draft, distinct
from newsdesk.taxonomy.matching import AmbiguousCategory, find
from newsdesk.taxonomy.models import Action
from newsdesk.taxonomy.tree import SEPARATOR, Node, Tree, tree_of


def add_paths(desk: Desk, paths: Iterable[Sequence[str]], by: User | None = None) -> list[Node]:
    """Add those of these paths that `find` does not know, as one recorded change, and return what is new."""
    paths = list(dict.fromkeys(map(tuple, paths)))
    with changes.drafting(desk) as draft:
        _add_subcategories(draft, [path for path in paths if len(path) > 1])
        # Only now, because a bare name may mean one of those subcategories.
        tree = draft.tree()
        for name in distinct(path[0] for path in paths if len(path) == 1 and _is_new(tree, path)):
            draft.add(name)
        added = len(draft.categories) - len(draft.original.nodes)
        changes.save(draft, Action.IMPORT, f"Added {counted(added, 'category')} for incoming articles", by)
        return [node for key, node in tree_of(desk).nodes.items() if key not in draft.original.nodes]


def _add_subcategories(draft: Draft, paths: Sequence[Sequence[str]]) -> None:
    tree = draft.original
    parents = {fold(node.name): node.key for node in tree.children(None)}
    taken = {(node.parent_key, fold(node.name)) for node in tree.nodes.values() if not node.merged_into}
    for path in paths:
        if len(path) > 2:
            raise Refusal(f"The category “{SEPARATOR.join(path)}” has more than two levels.")
        if not _is_new(tree, path):
            continue
        above, name = path
        if fold(above) not in parents:
            parents[fold(above)] = _top_level_key(tree, above) or draft.add(above).key
        if (place := (parents[fold(above)], fold(name))) not in taken:
            taken.add(place)
            draft.add(name, place[0])


def _is_new(tree: Tree, path: Sequence[str]) -> bool:
    try:
        return find(tree, path) is None
    except AmbiguousCategory:
        return False


def _top_level_key(tree: Tree, name: str) -> str | None:
    try:
        node = find(tree, name)
    except AmbiguousCategory:
        return None
    return node.key if node and not node.parent_key else None

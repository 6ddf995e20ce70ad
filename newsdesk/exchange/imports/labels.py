"""What an archive's categories and statuses mean for a desk."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache

from newsdesk.articles.incoming import CategoryPath, IncomingArticle
from newsdesk.articles.models import Status
from newsdesk.core.names import fold
from newsdesk.taxonomy.matching import AmbiguousCategory, find, levels_of
from newsdesk.taxonomy.tree import SEPARATOR, Node, Tree

_UNSPACED_COMMA = re.compile(r",[^\W\d]")


def status_wanted(item: IncomingArticle, *, for_review: bool) -> str:
    if item.withdrawn:
        return Status.WITHDRAWN
    if for_review:
        return Status.WAITING
    return item.status or (Status.REVIEWED if item.categories else Status.WAITING)


def labels_of(item: IncomingArticle, *, for_review: bool) -> tuple[CategoryPath, ...]:
    is_filed = status_wanted(item, for_review=for_review) in (Status.REVIEWED, Status.AUTO_FILED)
    return item.categories if is_filed else ()


def keys_for(tree: Tree, paths: Iterable[CategoryPath]) -> list[str] | None:
    """The categories' keys, or None if one is unknown. Raises `AmbiguousCategory`."""
    groups = [_nodes(tree, path) for path in paths]
    keys = [node.key for nodes in groups for node in nodes if node]
    return keys if all(map(all, groups)) else None


@lru_cache(maxsize=4096)
def _nodes(tree: Tree, path: CategoryPath) -> tuple[Node | None, ...]:
    node = find(tree, path)
    return (node,) if node else tuple(find(tree, part) for part in _comma_parts(path))


def unknown_categories(
    tree: Tree, written: Counter[CategoryPath], exact: Collection[CategoryPath]
) -> dict[CategoryPath, int]:
    """Those that the tree lacks, each in its first spelling, with the number of articles that name it."""
    lists = _comma_lists(tree, written, exact)
    uses: Counter[CategoryPath] = Counter()
    for path, count in written.items():
        uses.update(dict.fromkeys(lists.get(path, [path]), count))
    children = {fold(path[1]) for path in uses if len(path) == 2 and not _is_known(tree, path)}
    spellings: dict[str, CategoryPath] = {}
    unknown: Counter[CategoryPath] = Counter()
    for path, count in uses.items():
        if not (_is_known(tree, path) or (len(path) == 1 and fold(path[0]) in children)):
            unknown[spellings.setdefault(fold(SEPARATOR.join(path)), path)] += count
    return dict(unknown)


def ambiguities(tree: Tree, uses: Counter[CategoryPath]) -> list[tuple[str, int]]:
    """Why each name that fits several categories cannot be used, with the number of articles that have it."""
    found = []
    for path, count in uses.most_common():
        try:
            _nodes(tree, path)
        except AmbiguousCategory as refusal:
            found.append((str(refusal), count))
    return found


def shadowed_top_levels(uses: Collection[CategoryPath], exact: Collection[CategoryPath]) -> list[CategoryPath]:
    """Top-level categories that share a subcategory's name, in files that always write the whole path."""
    children = {fold(path[1]) for path in uses if len(path) == 2}
    return [path for path in uses if len(path) == 1 and path in exact and fold(path[0]) in children]


def _comma_lists(
    tree: Tree, written: Collection[CategoryPath], exact: Collection[CategoryPath]
) -> dict[CategoryPath, list[CategoryPath]]:
    """The names that are really lists, with their parts. "Arts, culture and media" is one name."""
    parts_of = {path: [path] if path in exact or _is_known(tree, path) else _comma_parts(path) for path in written}
    spellings = {tuple(fold(name) for part in parts for name in part) for parts in parts_of.values()}
    places = Counter(name for spelling in spellings for name in set(spelling))
    # For each name with a comma: which of its parts also occur in the tree, or elsewhere in the file.
    recur = {
        path: [places[fold(part[-1])] > 1 or _is_known(tree, part) for part in parts]
        for path, parts in parts_of.items()
        if len(parts) > 1
    }
    sure = {path for path in recur if all(recur[path]) or _UNSPACED_COMMA.search(SEPARATOR.join(path))}
    # In a file that has such lists, one familiar part is enough.
    return {path: parts_of[path] for path in recur if path in sure or (sure and any(recur[path]))}


def _comma_parts(path: CategoryPath) -> list[CategoryPath]:
    parts = [tuple(levels_of(part)) for part in SEPARATOR.join(path).split(",")]
    return [part for part in parts if part] or [path]


def _is_known(tree: Tree, path: CategoryPath) -> bool:
    try:
        return find(tree, path) is not None
    except AmbiguousCategory:
        return True

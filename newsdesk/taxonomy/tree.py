"""A desk's categories as they are now: read once for each change, then answered from memory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import chain
from math import inf
from uuid import UUID

from newsdesk.core.models import Desk
from newsdesk.taxonomy.models import Category

SEPARATOR = " > "
# With its key, the URI of a category that came without one, in formats that need it.
OWN_URI = "urn:newsdesk:category:"

Span = tuple[float, float]
"""From one Unix time up to another. Either end may be infinite."""


@dataclass(frozen=True, slots=True)
class Node:
    """A category in a `Tree`. `retired` also holds for the children of a retired parent."""

    key: str
    code: str
    name: str
    parent_key: str | None
    parent_name: str
    uri: str
    description: str
    aliases: tuple[str, ...]
    keywords: tuple[str, ...]
    threshold: float | None
    retired: bool
    merged_into: str | None
    created: datetime
    absences: tuple[Span, ...] = ()
    folded_codes: tuple[str, ...] = ()
    former_paths: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return f"{self.parent_name}{SEPARATOR}{self.name}" if self.parent_key else self.name

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name, *self.aliases, self.code, self.uri, *self.folded_codes)

    @property
    def is_active(self) -> bool:
        return not self.retired and not self.merged_into


class Tree:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = {node.key: node for node in nodes}
        """Every category, retired and merged ones too: each parent in its place, followed by its children."""

    @cached_property
    def active(self) -> list[Node]:
        """The categories that can be chosen and suggested."""
        return [node for node in self.nodes.values() if node.is_active]

    @cached_property
    def paths(self) -> dict[str, str]:
        """What each key is called today; a merged category goes by its target's name."""
        return {key: node.path for key in self.nodes if (node := self.resolve(key))}

    def resolve(self, key: str) -> Node | None:
        """The category that answers for this key, following merges."""
        node = self.nodes.get(key)
        while node and node.merged_into:
            node = self.nodes.get(node.merged_into)
        return node

    def labels(self, keys: Iterable[str]) -> list[Node]:
        """Stored keys as today's categories, in order: merged, each once, and without parents that a child implies."""
        nodes = {node.key: node for key in keys if (node := self.resolve(key))}
        implied = {node.parent_key for node in nodes.values()}
        return [node for key, node in nodes.items() if key not in implied]

    def children(self, key: str | None) -> list[Node]:
        """Those under this parent, or with `None` the top level. Retired ones are included, merged ones are not."""
        return self._children.get(key, [])

    def keys_under(self, key: str) -> set[str]:
        """Every stored key that counts as this category: its own, its children's and those merged into either."""
        return set(self._keys_under.get(key, ()))

    def own_keys(self, key: str) -> list[str]:
        """Its key, and then those of the categories that were merged into it."""
        merged = (each for each in self._keys_under.get(key, ()) if each != key)
        return [key, *(each for each in merged if self.resolve(each) is self.nodes[key])]

    def blind_spans(self, key: str) -> list[Span]:
        """When editors could choose nothing that counts as this category. Decisions of then say nothing against it."""
        offered: list[Span] = []
        for node in (self.nodes[k] for k in self.keys_under(key)):
            edges = [node.created.timestamp(), *chain.from_iterable(node.absences), inf]
            offered += zip(edges[::2], edges[1::2], strict=True)
        spans, covered = [], -inf
        for start, end in sorted([*offered, (inf, inf)]):
            if start > covered:
                spans.append((covered, start))
            covered = max(covered, end)
        return spans

    @cached_property
    def _keys_under(self) -> dict[str, list[str]]:
        under = defaultdict(list)
        for key in self.nodes:
            if node := self.resolve(key):
                under[node.key].append(key)
                if node.parent_key:
                    under[node.parent_key].append(key)
        return under

    @cached_property
    def _children(self) -> dict[str | None, list[Node]]:
        children = defaultdict(list)
        for node in self.nodes.values():
            if not node.merged_into:
                children[node.parent_key].append(node)
        return children


def tree_of(desk: Desk) -> Tree:
    return _load(desk.pk, Desk.objects.values_list("tree_stamp", flat=True).get(pk=desk.pk))


@lru_cache(maxsize=32)
def _load(desk_id: int, stamp: UUID) -> Tree:
    return tree_from(Category.objects.filter(desk_id=desk_id))


def in_order(categories: Iterable[Category]) -> list[Category]:
    return sorted(categories, key=lambda category: (category.position, category.created, category.key))


def tree_from(categories: Iterable[Category]) -> Tree:
    by_parent = defaultdict(list)
    for category in in_order(categories):
        by_parent[category.parent_id].append(category)
    nodes = []
    for parent in by_parent[None]:
        nodes.append(_node(parent, None))
        nodes.extend(_node(child, parent) for child in by_parent[parent.key])
    return Tree(nodes)


def _node(category: Category, parent: Category | None) -> Node:
    return Node(
        key=category.key,
        code=category.code,
        name=category.name,
        parent_key=category.parent_id,
        parent_name=parent.name if parent else "",
        uri=category.uri,
        description=category.description,
        aliases=tuple(category.aliases),
        keywords=tuple(category.keywords),
        threshold=category.threshold,
        retired=category.retired or bool(parent and parent.retired),
        merged_into=category.merged_into_id,
        created=category.created,
        absences=tuple((start, end or inf) for start, end in category.absences),
        folded_codes=tuple(category.folded_codes),
        former_paths=tuple(category.former_paths),
    )

"""Finding the category that a file, a script or a person means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from newsdesk.core.errors import Refusal
from newsdesk.core.names import fold
from newsdesk.taxonomy.tree import SEPARATOR, Node, Tree

# In "Age >65" it is part of the name.
_LEVELS = re.compile(r"[-=]>|(?<! )>|>(?!\d)|[›»→]")


class AmbiguousCategory(Refusal):
    def __init__(self, name: str, candidates: Sequence[Node]) -> None:
        paths = " or ".join(f"“{node.path}”" for node in candidates[:4])
        super().__init__(f"“{name}” could be {paths}; write the one that you mean in full.")


def find(tree: Tree, name: str | Sequence[str]) -> Node | None:
    """The category for a path, name, code, URI, alias or former path, whatever its letter case and spacing.

    A merged category answers as its target. A retired one is found, so check `retired` where that matters.
    """
    written = name if isinstance(name, str) else SEPARATOR.join(name)
    candidates = _index(tree).get(_spelling(written), [])
    candidates = [node for node in candidates if not node.retired] or candidates
    if len(candidates) > 1:
        raise AmbiguousCategory(written, candidates)
    return candidates[0] if candidates else None


def find_by_code(tree: Tree, code: str) -> Node | None:
    """The category with this code, even where another has that word for a name."""
    return _by_code(tree).get(fold(code))


def levels_of(path: str) -> list[str]:
    """The names in a typed path. Where it has a spaced ">", a bare one is part of a name."""
    levels = path.split(SEPARATOR) if SEPARATOR in path else _LEVELS.split(path)
    return [name for level in levels if (name := level.strip())]


def _spelling(written: str) -> tuple[str, ...]:
    return tuple(filter(None, map(fold, _LEVELS.split(written))))


@lru_cache(maxsize=32)
def _by_code(tree: Tree) -> dict[str, Node | None]:
    return {fold(node.code): tree.resolve(key) for key, node in tree.nodes.items()}


@lru_cache(maxsize=32)
def _index(tree: Tree) -> dict[tuple[str, ...], list[Node]]:
    """Each spelling, with the categories that have the strongest claim to it."""
    claims: dict[tuple[str, ...], dict[int, dict[str, Node]]] = defaultdict(lambda: defaultdict(dict))
    for key, node in tree.nodes.items():
        if target := tree.resolve(key):
            for rank, spellings in enumerate(_claims(tree, node)):
                for spelling in filter(None, map(_spelling, spellings)):
                    claims[spelling][rank][target.key] = target
    return {spelling: list(ranks[min(ranks)].values()) for spelling, ranks in claims.items()}


def _claims(tree: Tree, node: Node) -> Iterator[Iterable[str]]:
    """What a category goes by, the strongest claim first."""
    yield [] if node.merged_into else [node.path]
    yield [node.path]
    yield [node.name]
    yield [node.code, node.uri]
    yield (*node.aliases, *node.folded_codes)
    if parent := tree.nodes.get(node.parent_key or ""):
        own_names = (node.name, node.code, *node.aliases)
        yield (f"{above} > {name}" for above in (parent.name, parent.code) for name in own_names)
    else:
        yield []
    yield node.former_paths
    yield (path.rpartition(SEPARATOR)[2] for path in node.former_paths)

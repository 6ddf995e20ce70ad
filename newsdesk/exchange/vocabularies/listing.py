"""Collecting a table's or a list's entries, which may name a category twice, or only as a parent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from newsdesk.core.names import fold, tidy
from newsdesk.taxonomy.concepts import Concept

MAX_LEVELS = 20


class Listing:
    def __init__(self) -> None:
        self.concepts: dict[str, Concept] = {}
        self._by_name: dict[tuple[str | None, str], str] = {}

    def add(
        self, path: Sequence[str], line: int, *, under: str | None = None, implied: bool = False, **details: Any
    ) -> str:
        """Note the category at the end of this path, and any above it that are new. Returns its id."""
        if len(path) > MAX_LEVELS:
            raise Concept("", "", line=line).refusal(f"A path has at most {MAX_LEVELS} levels.")
        for name in path[:-1]:
            under = self.add([name], line, under=under, implied=True)
        name, parents = tidy(path[-1]), (under,) if under else ()
        concept = Concept(str(len(self.concepts)), name, parents, line=line, implied=implied, **details)
        earlier = self.concepts.get(self._by_name.setdefault((under, fold(name)), concept.id))
        if earlier and implied:
            return earlier.id
        if earlier and name and not _are_told_apart(earlier, concept):
            concept = replace(earlier, implied=False, **{field: value for field, value in details.items() if value})
        self.concepts[concept.id] = concept
        return concept.id


class Nesting:
    """Finds each line's parent from its depth: the nearest line above it that is less deep."""

    def __init__(self) -> None:
        self._open: list[tuple[Any, str]] = []

    def parent_at(self, depth: Any) -> str | None:
        while self._open and self._open[-1][0] >= depth:
            self._open.pop()
        return self._open[-1][1] if self._open else None

    def enter(self, depth: Any, concept_id: str) -> None:
        self._open.append((depth, concept_id))


def _are_told_apart(one: Concept, other: Concept) -> bool:
    pairs = ((fold(one.code), fold(other.code)), (one.uri, other.uri))
    return any(mine and theirs and mine != theirs for mine, theirs in pairs)

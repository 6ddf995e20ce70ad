"""A vocabulary as a file has it, at any depth, and its folding to two levels."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from newsdesk.core.errors import Refusal


@dataclass(frozen=True, slots=True)
class Concept:
    """`id` is what its children call it within the file. Without a name, it must be a category already."""

    id: str
    name: str
    parents: tuple[str, ...] = ()
    code: str = ""
    uri: str = ""
    description: str = ""
    aliases: tuple[str, ...] = ()
    folded_codes: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    # None where the file does not say.
    retired: bool | None = None
    # Its publisher has withdrawn it, so it is not worth adding.
    deprecated: bool = False
    # The file only mentions it, as another's parent.
    implied: bool = False
    line: int = 0

    def refusal(self, reason: str) -> Refusal:
        return Refusal(f"Line {self.line}: {reason}" if self.line else reason)


@dataclass(frozen=True, slots=True)
class Vocabulary:
    format: str
    concepts: Sequence[Concept]
    # It has no way of naming a parent, so it never moves a category.
    is_flat: bool = False
    # Those in which it has names, and the one that was read.
    languages: tuple[str, ...] = ()
    language: str = ""
    # What a reader had to assume or leave out, as sentences.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Branch:
    """A top-level concept with its children, or one of those with everything that lies deeper."""

    concept: Concept
    below: list["Branch"] = field(default_factory=list)


def two_levels(concepts: Sequence[Concept]) -> list[Branch]:
    """A concept with several parents goes under the one nearest the top. Deprecated concepts are passed over."""
    ids = {concept.id for concept in concepts}
    children = defaultdict(list)
    for concept in concepts:
        for parent in concept.parents:
            children[parent].append(concept)
    tops: list[Branch] = []
    placed: set[str] = set()
    queue = deque((concept, tops, 0) for concept in concepts if ids.isdisjoint(concept.parents))
    while queue:
        concept, siblings, level = queue.popleft()
        if concept.id in placed:
            continue
        placed.add(concept.id)
        if not concept.deprecated:
            siblings.append(branch := Branch(concept))
            siblings, level = (branch.below, level + 1) if level < 2 else (siblings, level)
        queue.extend((child, siblings, level) for child in children[concept.id])
    if stray := next((concept for concept in concepts if concept.id not in placed), None):
        raise stray.refusal(f"The parents of “{stray.name or stray.code}” go round in a circle.")
    return tops

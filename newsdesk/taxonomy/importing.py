"""Bringing a vocabulary into the tree. It adds, renames and moves; what the file leaves out stays as it is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk, User
from newsdesk.core.names import fold
from newsdesk.core.wording import counted
from newsdesk.taxonomy import changes
from newsdesk.taxonomy.concepts import Branch, Concept, Vocabulary, two_levels
from newsdesk.taxonomy.differences import Difference, differences_in
from newsdesk.taxonomy.draft import Draft, checked_code, checked_keywords, checked_name, distinct, is_uri
from newsdesk.taxonomy.matching import AmbiguousCategory, find
from newsdesk.taxonomy.models import Action, Category
from newsdesk.taxonomy.tree import OWN_URI


@dataclass(frozen=True, slots=True)
class Imported:
    notes: tuple[str, ...]
    differences: list[Difference]

    @property
    def summary(self) -> str:
        return self._counted("added", "changed")

    @property
    def outlook(self) -> str:
        return self._counted("to add", "to change")

    def _counted(self, new: str, known: str) -> str:
        kinds = Counter(new if difference.is_new else known for difference in self.differences)
        parts = (f"{counted(count, 'category')} {kind}" for kind, count in sorted(kinds.items()))
        return " and ".join(parts) or "Nothing to change"


def draft_import(desk: Desk, vocabulary: Vocabulary) -> tuple[Draft, Imported]:
    """What an import would do. Nothing is saved."""
    draft = Draft(desk)
    return draft, _bring_into(draft, vocabulary)


def import_vocabulary(
    desk: Desk, vocabulary: Vocabulary, file_name: str, by: User | None = None, *, seen_stamp: UUID | None = None
) -> Imported:
    """Make the whole file one change, or refuse the whole file."""
    with changes.drafting(desk, seen_stamp) as draft:
        imported = _bring_into(draft, vocabulary)
        changes.save(draft, Action.IMPORT, f"Imported {file_name}: {imported.summary}", by)
    return imported


def _bring_into(draft: Draft, vocabulary: Vocabulary) -> Imported:
    run = _Import(draft, vocabulary)
    run.place(two_levels(vocabulary.concepts), None)
    run.retire_deprecated()
    draft.check()
    return Imported((*vocabulary.notes, *run.notes()), differences_in(draft))


class _Import:
    def __init__(self, draft: Draft, vocabulary: Vocabulary) -> None:
        self.draft = draft
        self.vocabulary = vocabulary
        stored = draft.categories.values()
        self.by_code = {fold(category.code): category for category in stored}
        self.by_uri = {uri: category for category in stored for uri in (category.uri, OWN_URI + category.key) if uri}
        # Matching by name must not take a category that another row names by its code.
        self.claimed = {found.key for concept in vocabulary.concepts if (found := self._identified(concept))}
        self.by_place = {
            (category.parent_id, fold(category.name)): category
            for category in sorted(stored, key=lambda category: not category.merged_into_id)
        }
        self.placed: set[str] = set()
        self.tally: Counter[str] = Counter()
        draft.reserve_codes(concept.code for concept in vocabulary.concepts)

    def place(self, branches: Sequence[Branch], parent: Category | None) -> None:
        taken: dict[str, Concept] = {}
        siblings = []
        for branch in branches:
            with _blamed_on(branch.concept):
                siblings.append(self._category_for(branch.concept, self._free_name(branch.concept, taken), parent))
        for branch, category in zip(branches, siblings, strict=True):
            target = self._target(category)
            if target.parent_id:
                self._fold(branch.below, target)
            else:
                self.place(branch.below, target)
        self._order(siblings, parent)

    def retire_deprecated(self) -> None:
        for concept in self.vocabulary.concepts:
            if concept.deprecated and (category := self._identified(concept)):
                category.retired = True
                self.placed.add(category.key)
            elif concept.deprecated:
                self.tally["deprecated"] += 1

    def notes(self) -> Iterator[str]:
        if count := self.tally["folded"]:
            yield (
                f"The tree has two levels, so deeper ones fold into their second-level ancestor as aliases: "
                f"{counted(count, 'concept')}."
            )
        if count := self.tally["deprecated"]:
            yield f"Left out because the file marks them as retired: {counted(count, 'concept')}."
        if count := self.tally["numbered"]:
            yield f"Given a number because a sibling has the same name: {counted(count, 'concept')}."
        if count := self.tally["merged"]:
            yield f"Merged into another here, and left so: {counted(count, 'category')}."
        if count := self.tally["retired"]:
            yield f"Retired here, and left so: {counted(count, 'category')}."
        if count := sum(node.key not in self.placed for node in self.draft.original.active):
            yield f"Not in the file, and left in place: {counted(count, 'category')}."

    def _free_name(self, concept: Concept, taken: dict[str, Concept]) -> str:
        if not concept.name:
            return ""
        name = checked_name(concept.name)
        number = 1
        while (other := taken.setdefault(fold(name), concept)) is not concept:
            if not concept.uri:
                raise Refusal(f"“{name}” is also on line {other.line}, with the same parent and another code.")
            # A thesaurus tells homonyms apart by their URIs alone.
            number += 1
            name = f"{checked_name(concept.name)} ({number})"
        self.tally["numbered"] += number > 1
        return name

    def _category_for(self, concept: Concept, name: str, parent: Category | None) -> Category:
        parent_key = parent.key if parent else None
        identified = self._identified(concept)
        category = identified or self._by_name(concept, name or concept.code, parent_key)
        if category is None and not name:
            what = "The parent" if concept.implied else "This row has no name, and"
            raise Refusal(f"{what} “{concept.code or concept.uri}” is not the code of any category.")
        category = category or self.draft.add(name, parent_key, code=concept.code)
        self.placed.add(category.key)
        if category.merged_into_id:
            self.tally["merged"] += 1
        elif not concept.implied:
            if identified:
                self._rename_and_move(category, concept, name, parent_key)
            self._describe(category, concept)
        return category

    def _identified(self, concept: Concept) -> Category | None:
        return self.by_uri.get(concept.uri) or self.by_code.get(fold(concept.code))

    def _by_name(self, concept: Concept, name: str, parent_key: str | None) -> Category | None:
        category = self.by_place.get((parent_key, fold(name)))
        if category is None and parent_key is None and (self.vocabulary.is_flat or not concept.name):
            category = self._anywhere(name, by_code_too=not concept.name)
        if category is None or concept.implied:
            return category
        has_identity = concept.code or concept.uri
        return None if has_identity and (category.key in self.claimed or category.key in self.placed) else category

    def _anywhere(self, name: str, *, by_code_too: bool) -> Category | None:
        try:
            node = find(self.draft.original, name)
        except AmbiguousCategory:
            node = None
        return self.draft[node.key] if node and (by_code_too or fold(node.name) == fold(name)) else None

    def _rename_and_move(self, category: Category, concept: Concept, name: str, parent_key: str | None) -> None:
        is_another = category.uri and concept.uri not in ("", category.uri, OWN_URI + category.key)
        if is_another and fold(name) != fold(category.name):
            raise Refusal(f"The code “{concept.code}” belongs to “{category.name}”, which has another URI.")
        category.name = name or category.name
        if not self.vocabulary.is_flat and category.parent_id != parent_key:
            category.parent_id, category.position = parent_key, self.draft.next_position()

    def _describe(self, category: Category, concept: Concept) -> None:
        category.code = checked_code(concept.code) or category.code
        if is_uri(concept.uri) and not concept.uri.startswith(OWN_URI):
            category.uri = concept.uri
        category.description = concept.description or category.description
        category.keywords = checked_keywords([*category.keywords, *concept.keywords])
        self._add_aliases(category, concept.aliases, concept.folded_codes)
        if concept.retired is None:
            self.tally["retired"] += category.retired
        elif not (concept.retired and category.parent_id and self.draft[category.parent_id].retired):
            # One that is only retired along with its parent also comes back with it.
            category.retired = concept.retired

    def _fold(self, branches: Sequence[Branch], category: Category) -> None:
        concepts = [each.concept for branch in branches for each in (branch, *branch.below)]
        for concept in concepts:
            if (known := self._identified(concept)) and not known.merged_into_id and not concept.uri:
                raise concept.refusal(f"“{known.name}” would be on a third level, under “{category.name}”.")
        self.tally["folded"] += len(concepts)
        names = [name for concept in concepts for name in (concept.name, *concept.aliases)]
        self._add_aliases(category, names, [code for concept in concepts for code in (concept.code, concept.uri)])

    def _add_aliases(self, category: Category, names: Sequence[str], codes: Sequence[str]) -> None:
        if not names and not codes:
            return
        tree = self.draft.original
        merged = [node for key in tree.keys_under(category.key) if (node := tree.nodes[key]).merged_into]
        # An export lists merged categories this way, and here they still speak for themselves.
        known = {fold(category.name), *(fold(text) for node in merged for text in node.spellings)}
        category.aliases = distinct([*category.aliases, *(name for name in names if fold(name) not in known)])
        category.folded_codes = distinct([*category.folded_codes, *(code for code in codes if fold(code) not in known)])

    def _target(self, category: Category) -> Category:
        while category.merged_into_id:
            category = self.draft[category.merged_into_id]
        return category

    def _order(self, listed: Sequence[Category], parent: Category | None) -> None:
        """A file that lists all of a parent's subcategories also gives their order."""
        parent_key = parent.key if parent else None
        here = [category for category in listed if category.parent_id == parent_key and not category.merged_into_id]
        keys = [category.key for category in here]
        stored = [node.key for node in self.draft.original.children(parent_key)]
        staying = [key for key in stored if self.draft[key].parent_id == parent_key]
        mentioned = set(keys)
        is_complete = all(key in mentioned or self.draft[key].retired for key in staying)
        if is_complete and [key for key in staying if key in mentioned] != keys[: len(mentioned & {*staying})]:
            for category in here:
                category.position = self.draft.next_position()


@contextmanager
def _blamed_on(concept: Concept) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise concept.refusal(str(refusal)) from None

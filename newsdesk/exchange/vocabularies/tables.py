"""Tables of categories, where a parent is named by a code, by a column for each level, or by a row's depth."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from newsdesk.core.errors import Refusal
from newsdesk.core.names import fold, tidy
from newsdesk.exchange.readers.tables import TableRow
from newsdesk.exchange.vocabularies.headings import Columns
from newsdesk.exchange.vocabularies.languages import Languages
from newsdesk.exchange.vocabularies.listing import Listing, Nesting
from newsdesk.taxonomy.concepts import Concept, Vocabulary
from newsdesk.taxonomy.matching import levels_of

_NO_PARENT = {"", "-", "–", "—", "0", "none", "null", "n/a", "na", "nan", "#n/a", "\\n", "(none)"}
_NO = {"", "no", "n", "false", "0", "-"}


def read_rows(rows: Sequence[TableRow], columns: Columns, language: str) -> Vocabulary:
    table = _Table(rows, columns, language)
    if columns.levels and not (columns.names and "parent" in columns.single):
        concepts = table.by_depth() if columns.names else table.by_level_columns()
    elif "parent" in columns.single:
        concepts = table.by_reference()
    else:
        concepts = table.by_depth()
    is_flat = "parent" not in columns.single and not columns.levels and not any(c.parents for c in concepts)
    return Vocabulary(columns.format, concepts, is_flat, table.languages.offered, table.languages.chosen)


class _Table:
    def __init__(self, rows: Sequence[TableRow], columns: Columns, language: str) -> None:
        self.rows = [row for row in rows if not _is_comment(row)]
        self.columns = columns
        self.languages = Languages(list(columns.names), language)
        for row in self.rows:
            if row.problem:
                raise Refusal(f"Line {row.line}: {row.problem}")
            if columns.width and not row.sheet and any(row.cells[columns.width :]):
                raise Refusal(f"Line {row.line} has more cells than headings. Put a name with a comma in quotes.")

    def by_depth(self) -> list[Concept]:
        """Each row lies under the nearest less deep one above it, or its name is a path."""
        listing, nesting = Listing(), Nesting()
        for row in self.rows:
            name, details = self._name(row), self._details(row)
            if not (name or details["code"] or details["uri"]):
                continue
            # Annif keeps a withdrawn subject's line, without a label.
            details["deprecated"] |= not name and bool(details["uri"])
            stated = re.search(r"\d{1,3}", self._cell(row, "depth"))
            filled = [level for level, index in enumerate(self.columns.levels) if _at(row, index)]
            # WordPress lists a subcategory with a dash for each level.
            marked = len(name) - len(name.lstrip("—– "))
            depth = int(stated[0]) if stated else max(filled, default=marked or row.indent // 2)
            path = levels_of(name[marked:]) or [""]
            under = nesting.parent_at(depth) if len(path) == 1 else None
            nesting.enter(depth, listing.add(path, row.line, under=under, **details))
        return list(listing.concepts.values())

    def by_level_columns(self) -> list[Concept]:
        """A row is a path. Where parents are written only once, an empty cell repeats the one above it."""
        levels = self.columns.levels
        paths = [["" if fold(cell := _at(row, i)) in _NO_PARENT else cell for i in levels] for row in self.rows]
        written = Counter(fold(path[0]) for path in paths if path[0] and any(path[1:]))
        repeats_parents = any(count > 1 for count in written.values())
        listing, above = Listing(), list[str]()
        for row, cells in zip(self.rows, paths, strict=True):
            if not any(cells):
                continue
            gap = next(index for index, cell in enumerate(cells) if cell)
            stands_alone = gap and (repeats_parents or fold(cells[gap]) in written)
            above = [*([] if stands_alone else above[:gap]), *filter(None, cells)]
            names = _split(above[-1], commas=self.columns.lists_children) if cells[-1] else above[-1:]
            for name in names:
                path = [level for cell in (*above[:-1], name) for level in levels_of(cell)]
                if path:
                    listing.add(path, row.line, **(self._details(row) if len(names) == 1 else {}))
        return list(listing.concepts.values())

    def by_reference(self) -> list[Concept]:
        """A row names its parent by code, URI or name. The parent may come later, or be in the tree already."""
        concepts = list(_once_each(self._referring_concepts()))
        ids: dict[str, list[Concept]] = {}
        for concept in concepts:
            ids.setdefault(fold(concept.name), []).append(concept)
        ids |= {fold(text): [concept] for concept in concepts for text in (concept.uri, concept.code) if text}
        codes_are_like_names = any(_is_like_a_name(concept.code) for concept in concepts)
        implied: dict[str, Concept] = {}
        linked = []
        for concept in concepts:
            for written in concept.parents:
                if parent := _parent_among(ids.get(fold(written), []), concept):
                    concept = replace(concept, parents=(parent.id,))
                    continue
                # Beside codes, an unknown parent is a slip, unless it is plainly a name.
                is_name = not concept.code or (_is_like_a_name(written) and not codes_are_like_names)
                name, code = (written, "") if is_name else ("", written)
                parent = Concept(f"parent {fold(written)}", name, code=code, implied=True, line=concept.line)
                if implied.setdefault(parent.id, parent) is parent:
                    linked.append(parent)
                concept = replace(concept, parents=(parent.id,))
            linked.append(concept)
        return linked

    def _referring_concepts(self) -> Iterator[Concept]:
        for row in self.rows:
            name, parent, details = self._name(row), self._cell(row, "parent"), self._details(row)
            if not name and not details["code"]:
                name, parent = parent, ""
            if fold(parent) in _NO_PARENT - self._codes_like_nothing or fold(parent) == fold(details["code"]):
                parent = ""
            if name or details["code"]:
                yield Concept(str(row.line), tidy(name), (parent,) if parent else (), line=row.line, **details)

    @cached_property
    def _codes_like_nothing(self) -> set[str]:
        """Such as "na" for North America, or the id 0."""
        return _NO_PARENT & {fold(self._cell(row, "code")) for row in self.rows} - {""}

    def _name(self, row: TableRow) -> str:
        return self.languages.pick({tag: _at(row, index) for tag, index in self.columns.names.items()}) or ""

    def _details(self, row: TableRow) -> dict[str, Any]:
        descriptions = {tag: _at(row, index) for tag, index in self.columns.descriptions.items()}
        return {
            "code": self._cell(row, "code"),
            "uri": self._cell(row, "uri").strip("<>"),
            "description": self.languages.pick(descriptions) or "",
            "keywords": _split(self._cell(row, "keywords"), commas=True),
            "aliases": _split(self._cell(row, "aliases")),
            "folded_codes": _split(self._cell(row, "folded_codes")),
            "retired": fold(self._cell(row, "retired")) not in _NO if "retired" in self.columns.single else None,
            "deprecated": fold(self._cell(row, "deprecated")) not in _NO,
        }

    def _cell(self, row: TableRow, meaning: str) -> str:
        return _at(row, self.columns.single[meaning]) if meaning in self.columns.single else ""


def _at(row: TableRow, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _is_like_a_name(text: str) -> bool:
    return not (text.islower() or text.isupper() or re.search(r"\d|^$", text))


def _is_comment(row: TableRow) -> bool:
    return row.cells[0].startswith("# ")


def _split(cell: str, *, commas: bool = False) -> tuple[str, ...]:
    """The items in one cell. A backslash keeps a separator in an item."""
    separators = r"(?<!\\)[;|\n]" if not commas or re.search(r"[;|\n]", cell) else r"(?<!\\),"
    return tuple(re.sub(r"\\([;|,])", r"\1", item.strip()) for item in re.split(separators, cell) if item.strip())


def _once_each(concepts: Iterable[Concept]) -> Iterator[Concept]:
    """A row that is simply repeated counts once; two different rows cannot share a code."""
    seen: dict[object, Concept] = {}
    for concept in concepts:
        place = (fold(concept.name), *map(fold, concept.parents))
        first = seen.setdefault(fold(concept.code) or concept.uri or place, concept)
        if first is concept:
            yield concept
        elif place != (fold(first.name), *map(fold, first.parents)):
            raise concept.refusal(f"The code “{concept.code or concept.uri}” is already used on line {first.line}.")


def _parent_among(namesakes: Sequence[Concept], child: Concept) -> Concept | None:
    others = [concept for concept in namesakes if concept is not child]
    candidates = [concept for concept in others if not concept.parents] or others
    if len(candidates) > 1:
        lines = f"lines {candidates[0].line} and {candidates[1].line}"
        raise child.refusal(f"The parent “{child.parents[0]}” could be either of those on {lines}.")
    return candidates[0] if candidates else None

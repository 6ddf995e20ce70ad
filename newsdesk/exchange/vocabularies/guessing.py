"""What the columns of a table hold, where its headings are missing or say too little."""

import re
from collections.abc import Sequence

from newsdesk.core.errors import Refusal
from newsdesk.core.names import fold
from newsdesk.exchange.readers.tables import TableRow
from newsdesk.exchange.vocabularies.headings import Columns, heads_names

_URI = re.compile(r"<\S+:\S+>|https?://\S+|urn:\S+")


def uri_column(row: TableRow) -> int | None:
    return next((index for index, cell in enumerate(row.cells) if _URI.fullmatch(cell)), None)


def columns_beside_uris(rows: Sequence[TableRow]) -> Columns | None:
    """A URI, a label and perhaps a notation, if the first row's URI has one below it in every row."""
    uris = uri_column(rows[0])
    others = [index for index in used_columns(rows) if index != uris]
    if uris is None or not others or not all(map(_URI.fullmatch, _column(rows, uris))):
        return None
    if uris > others[0] and len(others) > 1:
        return None
    single = {"uri": uris}
    if len(others) > 1 and _are_distinct([code for code in _column(rows, others[1]) if code]):
        single["code"] = others[1]
    return Columns(single, {"": others[0]}, format="Annif subjects")


def columns_beside_names(rows: Sequence[TableRow]) -> Columns | None:
    """Under headings such as "Category, Notes", of which only the one for the names is known."""
    headings, used = rows[0].cells, used_columns(rows)
    named = next((index for index, heading in enumerate(headings) if heads_names(heading)), None)
    # “Subcategory 1” and “Subcategory 2” may be siblings or levels.
    if (
        named is None
        or sum(map(bool, headings)) < 2
        or any(fold(heading).startswith("sub") for heading in headings[named + 1 :])
    ):
        return None
    if _are_distinct(_column(rows[1:], named)):
        return Columns(names={"": named})
    # A name that is repeated, or left out below itself, is a parent's.
    return Columns(levels=used[used.index(named) :][:2])


def guessed_columns(rows: Sequence[TableRow]) -> Columns:
    """The columns of a table without headings."""
    used = used_columns(rows)
    first, second = (_column(rows, index) for index in (used * 2)[:2])
    is_unique = _are_distinct(first)
    if is_unique and len(used) == 3 and set(second) - {""} <= set(first):
        return Columns({"code": used[0], "parent": used[1]}, {"": used[2]}, guess="code, parent, name")
    if is_unique and len(used) == 2 and all(re.fullmatch(r"\S*\d\S*", cell) for cell in first):
        return Columns({"code": used[0]}, {"": used[1]}, guess="code, name")
    if is_unique and len(used) > 2:
        raise Refusal(
            "It is not clear what the columns hold. Add a row of headings, such as “Code, Parent, Name”, "
            "“Category, Subcategory” or “Level 1, Level 2, Level 3”."
        )
    return Columns(levels=used, guess="parent, subcategory" + ", deeper levels" * (len(used) > 2))


def used_columns(rows: Sequence[TableRow]) -> list[int]:
    return sorted({index for row in rows for index, cell in enumerate(row.cells) if cell})


def _column(rows: Sequence[TableRow], index: int) -> list[str]:
    return [row.cells[index] if index < len(row.cells) else "" for row in rows]


def _are_distinct(cells: Sequence[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells)

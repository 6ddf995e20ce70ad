"""Spreadsheets and text files: tells a table with headings from a bare grid, and either from a plain list."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import IO, TypeVar

from newsdesk.core.errors import Refusal
from newsdesk.exchange.readers.results import quoted
from newsdesk.exchange.readers.streams import encoding_of, lines_of
from newsdesk.exchange.readers.tables import TableRow, read_table
from newsdesk.exchange.vocabularies.guessing import (
    columns_beside_names,
    columns_beside_uris,
    guessed_columns,
    uri_column,
    used_columns,
)
from newsdesk.exchange.vocabularies.headings import Columns, columns_from
from newsdesk.exchange.vocabularies.lists import read_list
from newsdesk.exchange.vocabularies.tables import read_rows
from newsdesk.taxonomy.concepts import Vocabulary

MAX_ROWS = 100_000
_ROWS_ABOVE_HEADINGS = 20
_COLUMNS_NAMED = 8
_NO_HEADINGS = "No row of headings was recognised, so the columns were read as: {}."
# As a word processor copies a list.
_BULLET_AND_TAB = re.compile(r"\s*([^\w\s]|o|\d[\d.]*[.)]\d*|[a-z][.)])\t[^\t]+")
# What comes along from a chat or a README: a code fence, and the line under a table's headings.
_MARKDOWN = re.compile(r"```\w*|(?=.*\|)(?=.*---)[|: -]+")

Item = TypeVar("Item")


def read_workbook(content: IO[bytes], language: str) -> Vocabulary:
    sheets = [list(rows) for _, rows in groupby(_within_limit(read_table(content)), lambda row: row.sheet)]
    if not sheets:
        return Vocabulary("", ())
    rows = next((rows for rows in sheets if _headings(rows)), None) or max(sheets, key=len)
    if len(used_columns(rows)) > 1:
        vocabulary = _with_headings(rows, language) or _with_uris(rows, language) or _grid(rows, language)
    else:
        vocabulary = read_list([(row.line, " " * row.indent + "".join(row.cells)) for row in rows])
    if len(sheets) > 1:
        return replace(vocabulary, notes=(*vocabulary.notes, f"Only the sheet “{rows[0].sheet}” was read."))
    return vocabulary


def read_text(content: IO[bytes], language: str) -> Vocabulary:
    # A list of names has too few accents to tell the old Mac and DOS encodings from today's.
    text = _within_limit(lines_of(content, encoding_of(content, modern_only=True)))
    text = ["\n" if _MARKDOWN.fullmatch(line.strip()) else line for line in text]
    lines = [(number, line.rstrip("\r\n")) for number, line in enumerate(text, start=1) if line.strip()]
    rows = list(read_table(io.BytesIO("".join(text).encode("utf-8-sig", "surrogateescape"))))
    if vocabulary := _with_headings(rows, language) or _with_uris(rows, language):
        return vocabulary
    if _is_grid(rows, [line for _, line in lines]):
        return _grid(rows, language)
    return read_list(lines)


def _within_limit(rows: Iterable[Item]) -> list[Item]:
    kept = list(islice(rows, MAX_ROWS + 1))
    if len(kept) > MAX_ROWS:
        raise Refusal(f"The file has over {MAX_ROWS:,} rows, which is the limit for a file of categories.")
    return kept


def _headings(rows: Sequence[TableRow]) -> tuple[int, Columns] | None:
    found = ((index, columns_from(row.cells)) for index, row in enumerate(rows[:_ROWS_ABOVE_HEADINGS]))
    return next(((index, columns) for index, columns in found if columns), None)


def _with_headings(rows: Sequence[TableRow], language: str) -> Vocabulary | None:
    if not (found := _headings(rows)):
        return None
    index, columns = found
    return _under_headings(rows[index:], columns, language)


def _under_headings(rows: Sequence[TableRow], columns: Columns, language: str) -> Vocabulary:
    headings = rows[0].cells
    # Printed or joined lists repeat their headings.
    vocabulary = read_rows([row for row in rows if row.cells != headings], columns, language)
    unread = ", ".join(quoted(heading) for heading in columns.unread(headings)[:_COLUMNS_NAMED])
    return replace(vocabulary, notes=(f"Columns that were not read: {unread}.",)) if unread else vocabulary


def _with_uris(rows: Sequence[TableRow], language: str) -> Vocabulary | None:
    """Annif's subjects have no headings, and are known by the URI in each row."""
    first = next((index for index, row in enumerate(rows[:_ROWS_ABOVE_HEADINGS]) if uri_column(row) is not None), None)
    columns = None if first is None else columns_beside_uris(rows[first:])
    return read_rows(rows[first:], columns, language) if columns else None


def _grid(rows: Sequence[TableRow], language: str) -> Vocabulary:
    if columns := columns_beside_names(rows):
        return _under_headings(rows, columns, language)
    columns = guessed_columns(rows)
    return replace(read_rows(rows, columns, language), notes=(_NO_HEADINGS.format(columns.guess),))


def _is_grid(rows: Sequence[TableRow], lines: Sequence[str]) -> bool:
    """Whether the separators divide columns. In a list, a comma is only part of a name."""
    if tabbed := [line for line in lines if "\t" in line.strip()]:
        return not all(map(_BULLET_AND_TAB.fullmatch, tabbed))
    cut = [row.cells for row in rows if len(row.cells) > 1]
    looks_listed = any(re.match(r"\s+[^\s,;|]|[-*•#] |[^,;|]*(>|: )", line) for line in lines)
    in_brackets = any(cell.count("(") != cell.count(")") for cells in cut for cell in cells)
    if looks_listed or in_brackets or len(rows) < 2 or not cut:
        return False
    firsts = [row.cells[0] for row in rows]
    return len(cut) == len(rows) or any(not all(cells) for cells in cut) or len(set(firsts)) < len(firsts)

"""Articles from a table: finds the header, and gives each column its field."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import IO

from newsdesk.exchange.readers.fields import fields_for
from newsdesk.exchange.readers.records import Record, read_records
from newsdesk.exchange.readers.results import ReadOptions, Result, Skipped, UnreadableFile, quoted
from newsdesk.exchange.readers.tables import TableRow, read_table

_ROWS_ABOVE_HEADER = 30
_TEXT_FIELDS = frozenset({"title", "body", "body_html"})


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    field: str
    example: str


def read_spreadsheet(content: IO[bytes], options: ReadOptions) -> Iterator[Result]:
    return read_records(lambda: _records(content, options.columns or {}), options.day_first)


def spreadsheet_columns(content: IO[bytes], options: ReadOptions) -> tuple[Column, ...]:
    """The columns of the first sheet that has articles or, failing that, of the first sheet."""
    first: tuple[Column, ...] = ()
    for header, fields, rows in _sheets(content, options.columns or {}):
        examples = [row.cells for row in islice(rows, 20)]
        columns = tuple(
            Column(heading, field, next((cells[i] for cells in examples if i < len(cells) and cells[i]), ""))
            for i, (heading, field) in enumerate(zip(_headings(header), fields, strict=True))
        )
        if _TEXT_FIELDS.intersection(fields):
            return columns
        first = first or columns
    return first


def _records(content: IO[bytes], chosen: Mapping[str, str]) -> Iterator[Record | Result]:
    without_articles = []
    found = False
    for header, fields, rows in _sheets(content, chosen):
        if not _TEXT_FIELDS.intersection(fields):
            without_articles.append(header)
            continue
        found = True
        headings = _headings(header)
        for row in rows:
            # Joined files repeat their header.
            if row.cells != header.cells:
                yield _record(row, headings, fields)
    if not found:
        if not without_articles:
            raise UnreadableFile("The file is empty.")
        names = ", ".join(quoted(cell) for cell in without_articles[0].cells[:8] if cell)
        raise UnreadableFile(f"No column is named “title” or “body”. The file's header seems to be: {names}.")
    yield from (Skipped(header.line, "other sheet") for header in without_articles)


def _record(row: TableRow, headings: tuple[str, ...], fields: tuple[str, ...]) -> Record | Result:
    problem = row.problem
    if any(row.cells[len(headings) :]):
        problem = problem or (
            f"The row has {len(row.cells)} cells and the header has {len(headings)}. "
            "Put quotation marks around text that holds the separator."
        )
    if problem:
        extra = tuple(f"Column {number + 1}" for number in range(len(headings), len(row.cells)))
        return Record(row.line, headings + extra, fields, row.cells).rejected(problem)
    # A program that took the ids for numbers writes 12 as 12.0.
    cells = [
        cell[:-2] if field == "id" and re.fullmatch(r"\d+\.0", cell) else cell
        for field, cell in zip(fields, row.cells, strict=False)
    ]
    return Record(row.line, headings, fields, cells)


def _sheets(
    content: IO[bytes], chosen: Mapping[str, str]
) -> Iterator[tuple[TableRow, tuple[str, ...], Iterator[TableRow]]]:
    """Each sheet's header, the fields of its columns, and the rows under it."""
    by_name = {heading.casefold(): field for heading, field in chosen.items()}
    for _, rows in groupby(read_table(content), key=lambda row: row.sheet):
        top = list(islice(rows, _ROWS_ABOVE_HEADER))
        header = _header(top)
        headings = _headings(header)
        own = {heading: by_name[heading.casefold()] for heading in headings if heading.casefold() in by_name}
        named = fields_for(headings)
        # A higher version replaces a story outright, and outside our exports such a column may count anything.
        unwanted = {*own.values(), *(() if "key" in named else ["version"])}
        fields = tuple(
            own.get(heading, "" if field in unwanted else field) for heading, field in zip(headings, named, strict=True)
        )
        yield header, fields, chain(top[top.index(header) + 1 :], rows)  # noqa: B031


def _header(top: list[TableRow]) -> TableRow:
    """The first row that names the most fields. Where names are unknown, the first that is as full as any."""

    def named(row: TableRow) -> int:
        fields = set(fields_for(tuple(cell if len(cell) < 60 else "" for cell in row.cells))) - {""}
        return len(fields) if fields & _TEXT_FIELDS else 0

    def filled(row: TableRow) -> int:
        return sum(map(bool, row.cells))

    best = max(top, key=named)
    fullest = max(top, key=filled)
    # One known word further down, such as "Article", is more likely a value than a heading.
    is_header = named(best) > 1 or (named(best) == 1 and all(filled(row) < 2 for row in top[: top.index(best)]))
    return best if is_header else fullest


def _headings(header: TableRow) -> tuple[str, ...]:
    return tuple(cell or f"Column {number}" for number, cell in enumerate(header.cells, start=1))

"""Rows of cells from CSV, TSV, xlsx and ods files, whatever the rows mean."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.results import UnreadableFile
from newsdesk.exchange.readers.streams import encoding_of, head_of, lines_of, unpacked

_SEPARATORS = ",\t;|"
# Exports, ours among them, put an apostrophe ahead of a cell that starts like this.
FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]")
_BROKEN_QUOTES = 1000

csv.field_size_limit(limits.ROW_CHARACTERS)


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row that is not empty. Cells are trimmed text, dates in ISO form. With a `problem` they are unreliable."""

    line: int
    cells: tuple[str, ...]
    sheet: str = ""
    problem: str = ""
    # In a workbook: the spaces that were typed ahead of the first cell's text.
    indent: int = 0


def read_table(stream: IO[bytes]) -> Iterator[TableRow]:
    """Every row of a text table, or of a workbook's visible sheets in turn. Raises `UnreadableFile`."""
    with unpacked(stream) as content:
        if is_workbook(head_of(content, 8)):
            from newsdesk.exchange.readers.workbooks import workbook_rows

            for sheet, line, cells, indent in workbook_rows(content):
                yield TableRow(line, tuple(cells), sheet, indent=indent)
        else:
            yield from (row for row in _text_rows(content) if any(row.cells))


def is_workbook(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def _text_rows(content: IO[bytes]) -> Iterator[TableRow]:
    lines = lines_of(content, encoding_of(content))
    sample: list[str] = []
    size = 0
    while len(sample) < 500 and size < limits.MB and (line := next(lines, "")):
        sample.append(line)
        size += len(line)
    if sample and (declared := re.match(r'"?sep=([^"\n])', sample[0], re.IGNORECASE)):
        sample[0] = "\n"
        separator = declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(sample, candidate))
    yield from _split(chain(sample, lines), separator, width=_regularity(sample, separator)[1])


def _regularity(sample: list[str], separator: str) -> tuple[float, int]:
    """The share of rows that this separator cuts into the same number of cells, and that number."""
    rows = (row for row in csv.reader(sample, delimiter=separator, skipinitialspace=True) if row)
    try:
        widths = [len(row) for row in islice(rows, 100)]
    except csv.Error:
        return 0, 1
    common = Counter(width for width in widths if width > 1).most_common(1)
    return (common[0][1] / len(widths), common[0][0]) if common else (0, 1)


def _split(lines: Iterable[str], separator: str, width: int) -> Iterator[TableRow]:
    """CSV rows. A quotation mark left open costs its own row, and the lines that it swallowed are read again."""
    feed = _Lines(lines)
    reader = csv.reader(feed, delimiter=separator, skipinitialspace=True, strict=True)
    broken = 0
    adrift = False
    while True:
        line = feed.start_row()
        try:
            cells = next(reader)
            adrift = adrift and len(cells) != width
        except StopIteration:
            return
        except csv.Error:
            text = feed.give_back_all_but_first()
            cells = text.split(separator)
            # A headline that merely starts with a quotation, in a file that does not quote its cells.
            adrift = len(cells) != width or any(cell.count('"') % 2 for cell in cells)
            if not adrift:
                cells = [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in cells]
            broken += adrift
            if broken > _BROKEN_QUOTES:
                raise UnreadableFile(f"Over {_BROKEN_QUOTES:,} rows have a quotation mark left open.") from None
        if len(cells) > limits.COLUMNS:
            raise UnreadableFile(f"Line {line} has over {limits.COLUMNS:,} columns, which is the limit.")
        problem = "A quotation mark in this row, or just above it, is not closed." if adrift else ""
        yield TableRow(
            line,
            tuple((cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell).strip() for cell in cells),
            "",
            problem,
        )


class _Lines:
    """Lines for the CSV parser, counted, with those of the current row kept so that they can be read again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._fresh = iter(lines)
        self._again: deque[str] = deque()
        self._row: list[str] = []
        self._row_size = 0
        self._before_row = 0
        self._read_again = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self._row_size > limits.ROW_CHARACTERS:
            raise csv.Error
        line = self._again.popleft() if self._again else next(self._fresh)
        self._row.append(line)
        self._row_size += len(line)
        return line

    def start_row(self) -> int:
        self._before_row += len(self._row)
        self._row, self._row_size = [], 0
        return self._before_row + 1

    def give_back_all_but_first(self) -> str:
        self._read_again += self._row_size - len(self._row[0])
        if self._read_again > 3 * limits.ROW_CHARACTERS:
            raise UnreadableFile(f"Too many quotation marks are left open, the last on line {self._before_row + 1}.")
        self._again.extendleft(reversed(self._row[1:]))
        del self._row[1:]
        return self._row[0]

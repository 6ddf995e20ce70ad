"""An import's rejected rows as a CSV file, which can be corrected and imported in its turn."""

import json
from collections import Counter
from collections.abc import Iterator

from newsdesk.exchange.exports.tables import csv_lines
from newsdesk.exchange.models import Import, RejectedRow

_MOST_COLUMNS = 500


def rejected_rows_csv(run: Import) -> Iterator[str]:
    return csv_lines(_table(run))


def _table(run: Import) -> Iterator[list[str]]:
    columns = list(dict.fromkeys(column for row in _rows(run) for column in _cells(row)))[:_MOST_COLUMNS]
    yield ["line", "problem", *(heading for heading, _ in columns)]
    for row in _rows(run):
        cells = _cells(row)
        yield [str(row.line), row.reason, *(cells.get(column, "") for column in columns)]


def _rows(run: Import) -> Iterator[RejectedRow]:
    last = 0
    while rows := list(run.rejected_rows.filter(pk__gt=last).order_by("pk")[:200]):
        yield from rows
        last = rows[-1].pk


def _cells(row: RejectedRow) -> dict[tuple[str, int], str]:
    """Cells by their heading and, since a heading may repeat, by its turn."""
    turns: Counter[str] = Counter()
    cells = {}
    for heading, value in json.loads(row.cells):
        turns[heading] += 1
        cells[heading, turns[heading]] = value
    return cells

"""CSV and xlsx, in which no cell can become a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from newsdesk.exchange.exports.articles import OutgoingArticle
from newsdesk.exchange.exports.json_files import record
from newsdesk.exchange.exports.workbook import workbook
from newsdesk.exchange.readers.tables import FORMULA

HEADINGS = (
    *("id", "title", "body", "source", "published", "url", "kind", "categories", "category_codes", "status", "key"),
    *("suggestions", "hints", "urgent", "version", "updated", "embargoed_until"),
)
_BODY = HEADINGS.index("body")
# Excel's limit is 32,767, but it counts some characters twice.
_CELL_CHARACTERS = 30_000
_WIDTHS = {"title": 60, "body": 60, "source": 18, "published": 21, "categories": 36, "suggestions": 36}


def csv_lines(rows: Iterable[Sequence[str]], separator: str = ",") -> Iterator[str]:
    """Cells that a spreadsheet would run get an apostrophe in front, which import takes off again."""
    line = io.StringIO()
    writer = csv.writer(line, delimiter=separator, quoting=csv.QUOTE_ALL)
    for row in rows:
        writer.writerow([f"'{cell}" if FORMULA.match(cell) else cell for cell in row])
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def list_cell(names: Iterable[str]) -> str:
    return "; ".join(name.replace(";", "\\;").replace("|", "\\|") for name in names)


def articles_as_csv(articles: Iterable[OutgoingArticle]) -> Iterator[str]:
    return csv_lines(chain([HEADINGS], map(_cells, articles)))


def articles_as_xlsx(articles: Iterable[OutgoingArticle], longest_body: int) -> Iterator[bytes]:
    """A body too long for one cell goes on in further columns, which import joins again."""
    continued = 0 if longest_body <= _CELL_CHARACTERS else 2 * longest_body // _CELL_CHARACTERS
    headings = [*HEADINGS, *(f"body (part {number + 2})" for number in range(continued))]
    return workbook(headings, map(_with_body_in_parts, map(_cells, articles)), _WIDTHS)


def _with_body_in_parts(cells: list[str]) -> list[str]:
    cells[_BODY], *rest = _pieces(cells[_BODY])
    return cells + rest


def _cells(article: OutgoingArticle) -> list[str]:
    values = record(article)
    values["suggestions"] = [f"{made['category']} ({made['confidence']:.0%})" for made in article.suggestions]
    return [_cell(values[heading]) for heading in HEADINGS]


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return list_cell(value)
    return "" if value is None or value is False else "yes" if value is True else str(value)


def _pieces(body: str) -> list[str]:
    pieces = []
    while len(body) > _CELL_CHARACTERS:
        breaks = (body.rfind(gap, _CELL_CHARACTERS // 2, _CELL_CHARACTERS) for gap in ("\n\n", "\n", " "))
        cut = next((place for place in breaks if place > 0), _CELL_CHARACTERS)
        pieces.append(body[:cut])
        body = body[cut:].lstrip()
    return [*pieces, body]

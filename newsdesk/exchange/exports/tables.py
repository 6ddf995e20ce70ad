"""CSV and xlsx, in which no cell can become a formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from newsdesk.exchange.exports.articles import OutgoingArticle
from newsdesk.exchange.exports.json_files import record
from newsdesk.exchange.readers.tables import FORMULA

HEADINGS = (
    *("id", "title", "body", "source", "published", "url", "kind", "categories", "category_codes", "status", "key"),
    *("suggestions", "hints", "urgent", "version", "updated", "embargoed_until"),
)
_BODY = HEADINGS.index("body")
# Excel's limits. It counts some characters twice, which the margin allows for.
_CELL_CHARACTERS = 30_000
_SHEET_ROWS = 1_048_575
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


def write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text:
        # XlsxWriter would take text in <r> tags for its own markup.
        sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text)


def list_cell(names: Iterable[str]) -> str:
    return "; ".join(name.replace(";", "\\;").replace("|", "\\|") for name in names)


def articles_as_csv(articles: Iterable[OutgoingArticle]) -> Iterator[str]:
    return csv_lines(chain([HEADINGS], map(_cells, articles)))


def articles_as_xlsx(articles: Iterable[OutgoingArticle], longest_body: int) -> Iterator[bytes]:
    """A body too long for one cell goes on in further columns, which import joins again."""
    from xlsxwriter import Workbook

    continued = 0 if longest_body <= _CELL_CHARACTERS else 2 * longest_body // _CELL_CHARACTERS
    headings = [*HEADINGS, *(f"body (part {number + 2})" for number in range(continued))]
    rows = map(_cells, articles)
    with TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
            bold = workbook.add_format({"bold": True})
            first = list(islice(rows, 1))
            while first or not workbook.worksheets():
                sheet = workbook.add_worksheet()
                sheet.freeze_panes(1, 0)
                for name, width in _WIDTHS.items():
                    sheet.set_column(headings.index(name), headings.index(name), width)
                sheet.write_row(0, 0, headings, bold)
                for number, cells in enumerate(chain(first, islice(rows, _SHEET_ROWS - 1)), start=1):
                    cells[_BODY], *rest = _pieces(cells[_BODY])
                    for column, cell in enumerate(cells + rest):
                        write_text(sheet, number, column, cell)
                first = list(islice(rows, 1))
        file.seek(0)
        while block := file.read(65_536):
            yield block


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

"""An xlsx file of text cells, sent as it is written. Spreadsheet libraries finish the whole file first."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

SHEET_ROWS = 1_048_576
# Past 2 GB a part would have had to announce the ZIP64 extension at its start.
_SHEET_BYTES = 1_900_000_000

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONSHIPS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats"
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
# Spreadsheets read _x0041_ as the letter A.
_CHARACTER_CODE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


class _Outbox:
    """Collects what the archive writes. It cannot seek, so the archive never goes back."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []

    def write(self, block: bytes) -> int:
        self._blocks.append(block)
        return len(block)

    def flush(self) -> None:
        """There is nowhere to flush to until `taken` is called."""

    def taken(self) -> bytes:
        blocks, self._blocks = self._blocks, []
        return b"".join(blocks)


def workbook(headings: Sequence[str], rows: Iterable[Sequence[str]], widths: Mapping[str, int]) -> Iterator[bytes]:
    """Rows that one sheet cannot hold go on in the next."""
    outbox, rows = _Outbox(), iter(rows)
    letters = [_column_letters(number) for number in range(len(headings))]
    with ZipFile(outbox, "w", ZIP_DEFLATED, compresslevel=1) as archive:  # type: ignore[call-overload]
        sheets = 0
        while (first := list(islice(rows, 1))) or not sheets:
            sheets += 1
            with archive.open(f"xl/worksheets/sheet{sheets}.xml", "w") as sheet:
                size = sheet.write(_sheet_start(headings, widths).encode())
                for number, cells in enumerate(chain([headings], first, rows), start=1):
                    size += sheet.write(_row(number, letters, cells))
                    if block := outbox.taken():
                        yield block
                    if number == SHEET_ROWS or size > _SHEET_BYTES:
                        break
                sheet.write(b"</sheetData></worksheet>")
        for name, content in _index_parts(range(1, sheets + 1)).items():
            archive.writestr(name, _DECLARATION + content)
    yield outbox.taken()


def _sheet_start(headings: Sequence[str], widths: Mapping[str, int]) -> str:
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{widths.get(heading, 12)}" customWidth="1"/>'
        for number, heading in enumerate(headings, start=1)
    )
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{columns}</cols><sheetData>"
    )


def _row(number: int, letters: Sequence[str], cells: Sequence[str]) -> bytes:
    markup = "".join(
        f'<c r="{letter}{number}" t="inlineStr"><is><t xml:space="preserve">{escape(cell)}</t></is></c>'
        for letter, cell in zip(letters, cells, strict=False)
        if cell
    )
    markup = _CHARACTER_CODE.sub("_x005F_", markup).replace("\ufffe", "").replace("\uffff", "")
    return f'<row r="{number}">{markup}</row>'.encode().translate(None, _CONTROL_BYTES)


def _column_letters(index: int) -> str:
    return (_column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _index_parts(sheets: range) -> dict[str, str]:
    def each(template: str) -> str:
        return "".join(template.replace("#", str(number)) for number in sheets)

    def relationships(entries: str) -> str:
        return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'

    sheet_type = f"{_TYPES}-officedocument.spreadsheetml.worksheet+xml"
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPES}-package.relationships+xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPES}-officedocument.spreadsheetml.sheet.main+xml"/>'
        + each(f'<Override PartName="/xl/worksheets/sheet#.xml" ContentType="{sheet_type}"/>')
        + "</Types>",
        "_rels/.rels": relationships(
            f'<Relationship Id="rId1" Type="{_RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>'
        ),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONSHIPS}">'
        "<bookViews><workbookView/></bookViews><sheets>"
        + each('<sheet name="Articles #" sheetId="#" r:id="rId#"/>')
        + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relationships(
            each(f'<Relationship Id="rId#" Type="{_RELATIONSHIPS}/worksheet" Target="worksheets/sheet#.xml"/>')
        ),
    }

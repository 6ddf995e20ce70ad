"""Run by `workbooks`: a workbook on standard input becomes one JSON line for each row, within a memory limit."""

import io
import json
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _text(cell: object) -> str:
    # Spreadsheets hold every number as a float, and an id of 17 must not become "17.0".
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def main(memory: int) -> None:
    if sys.platform == "linux":
        import resource

        allowed = resource.getrlimit(resource.RLIMIT_AS)[0]
        if allowed == resource.RLIM_INFINITY or allowed > memory:
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.start is None:
            continue
        for number, row in enumerate(sheet.iter_rows(), start=1):
            if any(cells := [_text(cell) for cell in row]):
                first = str(next(cell for cell, text in zip(row, cells, strict=True) if text))
                print(json.dumps([about.name, number, cells, len(first) - len(first.lstrip())]))


if __name__ == "__main__":
    main(int(sys.argv[1]))

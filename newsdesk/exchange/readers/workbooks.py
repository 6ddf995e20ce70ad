"""xlsx, ods and xls files, read in a process of their own.

A workbook of a few kilobytes can describe billions of cells, and calamine aborts its process when memory runs out.
"""

import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from newsdesk.exchange.readers import limits
from newsdesk.exchange.readers.results import UnreadableFile
from newsdesk.exchange.readers.streams import head_of, size_of

_DAMAGED = "The file is not a spreadsheet that Newsdesk can read. It may be damaged or protected by a password."
_TOO_LARGE = "The spreadsheet has more cells than the limit allows. Remove stray far-off cells, or save it as CSV."


def workbook_rows(content: IO[bytes]) -> Iterator[tuple[str, int, list[str], int]]:
    """The sheet's name, the row's number, its cells and the first one's indent, for each row that is not empty."""
    _check_size(content)
    script = Path(__file__).with_name("workbook_process.py")
    with TemporaryFile() as rows:
        content.seek(0)
        try:
            outcome = subprocess.run(
                [sys.executable, "-P", script, str(limits.WORKBOOK_MEMORY)],
                input=content.read(),
                stdout=rows,
                stderr=subprocess.PIPE,
                timeout=limits.WORKBOOK_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise UnreadableFile(_TOO_LARGE) from None
        if outcome.returncode:
            is_too_large = re.search(rb"memory alloc|MemoryError|limit exceeded", outcome.stderr)
            raise UnreadableFile(_TOO_LARGE if is_too_large else _DAMAGED)
        rows.seek(0)
        yield from map(json.loads, rows)


def _check_size(content: IO[bytes]) -> None:
    size = size_of(content)
    limits.check_size(size, limits.WORKBOOK_BYTES, "a spreadsheet")
    if head_of(content, 2) != b"PK":
        return
    try:
        with zipfile.ZipFile(content) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise UnreadableFile(_DAMAGED) from None
    if not any(part.filename == "content.xml" or part.filename.startswith("xl") for part in parts):
        raise UnreadableFile("The file is a zip archive or a document, not a spreadsheet. Import the files inside it.")
    unpacked_size = sum(part.file_size for part in parts)
    limits.check_compression(size, unpacked_size)
    limits.check_size(unpacked_size, limits.WORKBOOK_BYTES, "an unpacked spreadsheet")

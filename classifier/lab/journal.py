"""A study's finished work, kept in a file so that it can resume."""

import json
from collections import UserDict
from contextlib import suppress
from pathlib import Path
from typing import Any


class FileJournal(UserDict[str, Any]):
    """One line for each entry. A line that a crash cut short is ignored, and its work is done again."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        path.touch()
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                key, value = json.loads(line)
                self.data[key] = value

    def __setitem__(self, key: str, value: Any) -> None:
        with self._path.open("a", encoding="ascii") as lines:
            # The break comes first, to end a line that was cut short.
            lines.write("\n" + json.dumps([key, value], separators=(",", ":")))
        self.data[key] = value

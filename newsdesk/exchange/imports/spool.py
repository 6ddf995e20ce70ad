"""Keeps what was read from a file until it is stored, so that no file is parsed twice and memory stays flat."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from newsdesk.exchange.readers import Result


class Spool:
    """Several files can share one: all are written, and then taken in the same order."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._taking = False

    def add(self, result: Result) -> None:
        pickle.dump(result, self._file)

    def take(self, count: int) -> Iterator[Result]:
        if not self._taking:
            self._file.seek(0)
            self._taking = True
        # Only this process has ever had the file, which has no name.
        return (pickle.load(self._file) for _ in range(count))


@contextmanager
def spooling() -> Iterator[Spool]:
    with TemporaryFile() as file:
        yield Spool(file)

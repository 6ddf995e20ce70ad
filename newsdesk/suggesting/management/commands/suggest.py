from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import orjson
from django.core.management.base import CommandParser

from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.exchange.readers import BadRow, ReadOptions, Row, UnreadableFile, read_articles
from newsdesk.suggesting.advice import Adviser

BATCH_SIZE = 1000


class Command(DeskCommand):
    help = "Print suggestions for a file of articles, as JSON Lines. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, desk: Desk, file: Path, **options: Any) -> None:
        self.bad_rows = 0
        with file.open("rb") as stream:
            adviser = Adviser(desk)
            adviser.require_model()
            self.write_file(_lines(adviser, self._good_rows(stream)))
        if self.bad_rows:
            raise Refusal(f"{self.bad_rows} of the rows could not be read; the others have their suggestions.")

    def _good_rows(self, stream: BinaryIO) -> Iterator[Row]:
        try:
            # Dates play no part in a suggestion, so an ambiguous one need not be asked about.
            for result in read_articles(stream, ReadOptions(day_first=True)):
                if isinstance(result, Row):
                    yield result
                elif isinstance(result, BadRow):
                    self.bad_rows += 1
                    self.say(f"Line {result.line}: {result.reason}")
        except UnreadableFile as problem:
            raise Refusal(str(problem)) from problem


def _lines(adviser: Adviser, rows: Iterator[Row]) -> Iterator[bytes]:
    while batch := list(islice(rows, BATCH_SIZE)):
        predictions = adviser.predict([row.article for row in batch])
        yield b"".join(
            orjson.dumps(adviser.record(row.article.external_id or str(row.line), prediction)) + b"\n"
            for row, prediction in zip(batch, predictions, strict=True)
        )

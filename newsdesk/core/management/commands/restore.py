import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsdesk.core.backups import layout, restoring
from newsdesk.core.commands import DeskCommand


class Command(DeskCommand):
    help = "Fill this installation from a backup, whichever database that came from. Stop the site and workers first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="the backup, or - for standard input")
        parser.add_argument("--overwrite", action="store_true", help="replace everything that is here, on every desk")

    def handle(self, *, file: str, overwrite: bool, **options: Any) -> None:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            counts = restoring.restore(stream, overwrite=overwrite)
        self.say(f"Restored {layout.summary(counts)}.")

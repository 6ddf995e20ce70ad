import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsdesk.core.backups import layout, writing
from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal


class Command(DeskCommand):
    help = "Write every desk, with its people and models, to one file. The site can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="where to write, or - for standard output")

    def handle(self, *, file: str, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise Refusal("A backup cannot be shown here. Name a file, or send it on with > or |.")
        counts = writing.write(sys.stdout.buffer) if file == "-" else writing.write_file(Path(file))
        self.say(f"Backed up {layout.summary(counts)}.")

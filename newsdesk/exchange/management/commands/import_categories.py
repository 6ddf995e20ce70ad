from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsdesk.core.commands import DeskCommand
from newsdesk.core.models import Desk
from newsdesk.exchange.vocabularies.reading import read_vocabulary
from newsdesk.taxonomy.importing import draft_import, import_vocabulary


class Command(DeskCommand):
    help = "Add, rename and move categories from a CSV, spreadsheet, text list, IPTC, IAB, SKOS or Annif file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--preview", action="store_true", help="list what would change, and change nothing")
        parser.add_argument("--language", help="which of a vocabulary's languages to read; by default the desk's")

    def handle(self, *, desk: Desk, file: Path, preview: bool, language: str | None, **options: Any) -> None:
        with Path(file).open("rb") as stream:
            vocabulary = read_vocabulary(stream, language or desk.language)
        if preview:
            _, imported = draft_import(desk, vocabulary)
            for difference in imported.differences:
                self.stdout.write(f"{difference.path}: {'; '.join(difference.details)}")
        else:
            imported = import_vocabulary(desk, vocabulary, Path(file).name)
        for note in imported.notes:
            self.say(note)
        self.stdout.write(f"{imported.outlook}; nothing was saved." if preview else f"{imported.summary}.")

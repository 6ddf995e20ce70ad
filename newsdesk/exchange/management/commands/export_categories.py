from typing import Any

from django.core.management.base import CommandParser

from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.exchange.vocabularies.writing import FORMATS
from newsdesk.taxonomy.tree import tree_of


class Command(DeskCommand):
    help = "Write the category tree to standard output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="csv")

    def handle(self, *, desk: Desk, format: str, **options: Any) -> None:
        if format == "xlsx" and self.stdout.isatty():
            raise Refusal("A workbook cannot be shown here. Add “> categories.xlsx” to save it.")
        self.write_file([FORMATS[format].write(tree_of(desk), desk.language)])

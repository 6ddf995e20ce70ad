import os
import sys
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.exchange.exports.formats import FORMATS, export
from newsdesk.exchange.imports.summary import counted


class Command(DeskCommand):
    help = "Write every article to standard output, in arrival order."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="jsonl")
        parser.add_argument("--include-embargoed", action="store_true", help="also those whose time has not come")

    def handle(self, *, desk: Desk, format: str, include_embargoed: bool, **options: Any) -> None:
        if format == "xlsx" and self.stdout.isatty():
            raise Refusal("A workbook cannot be shown here. Add “> articles.xlsx” to save it.")
        articles = Article.objects.filter(desk=desk)
        # Bytes, so that the file is UTF-8 whatever the terminal's encoding is.
        binary = getattr(self.stdout, "buffer", None)
        try:
            for block in export(desk, articles, format, embargoed=include_embargoed):
                if binary:
                    binary.write(block)
                else:
                    self.stdout.write(block.decode(), ending="")
            self.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain again when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return
        if not include_embargoed and (held := articles.filter(embargoed_until__gt=timezone.now()).count()):
            self.say(f"Left out {counted(held, 'article')} under embargo; --include-embargoed exports them too.")

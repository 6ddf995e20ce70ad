from typing import Any

from django.core.management.base import CommandParser

from newsdesk.articles.models import Article
from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.core.wording import counted
from newsdesk.exchange.exports.formats import FORMATS, export


class Command(DeskCommand):
    help = "Write every article to standard output, in arrival order."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="jsonl")
        parser.add_argument("--include-embargoed", action="store_true", help="also those whose time has not come")

    def handle(self, *, desk: Desk, format: str, include_embargoed: bool, **options: Any) -> None:
        if format == "xlsx" and self.stdout.isatty():
            raise Refusal("A workbook cannot be shown here. Add “> articles.xlsx” to save it.")
        articles = Article.objects.filter(desk=desk)
        self.write_file(export(desk, articles, format, embargoed=include_embargoed))
        if not include_embargoed and (held := articles.embargoed().count()):
            self.say(f"Left out {counted(held, 'article')} under embargo; --include-embargoed exports them too.")

import sys
from functools import partial
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandParser

from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.core.wording import counted
from newsdesk.exchange.imports.importing import store_rows
from newsdesk.exchange.imports.spool import Spool, spooling
from newsdesk.exchange.imports.summary import summary
from newsdesk.exchange.imports.survey import Survey, UnknownCategories, provide_categories, read_options, survey
from newsdesk.exchange.models import Import
from newsdesk.exchange.readers import AmbiguousDates, outline
from newsdesk.exchange.readers.fields import FIELDS
from newsdesk.exchange.readers.streams import unpacked


class Command(DeskCommand):
    help = "Import files of articles. Those with categories become reviewed, and all others wait for review."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--for-review", action="store_true", help="ignore categories: every article waits")
        parser.add_argument("--create-categories", action="store_true", help="add categories that the tree lacks")
        order = parser.add_mutually_exclusive_group()
        order.add_argument("--day-first", action="store_const", const=True, help="01/02/2026 is in February")
        order.add_argument(
            "--month-first", action="store_const", const=False, dest="day_first", help="01/02/2026 is in January"
        )
        parser.add_argument(
            "--column",
            action="append",
            default=[],
            metavar="HEADING=FIELD",
            help="the field that a spreadsheet's column fills, as in Rubrik=categories; with no field it is left out",
        )

    def handle(self, *, desk: Desk, files: list[Path], column: list[str], **options: Any) -> None:
        choices = {name: options[name] for name in ("for_review", "create_categories", "day_first")}
        runs = [Import(desk=desk, name=_name(path), columns=dict(map(_column, column)), **choices) for path in files]
        with spooling() as spool:
            # Every file is checked before any is stored, so that a refusal leaves the desk as it was.
            surveys = [self._survey(run, path, spool) for run, path in zip(runs, files, strict=True)]
            labelled = next((run for run, found in zip(runs, surveys, strict=True) if found.categories), runs[0])
            try:
                labelled.created_categories = provide_categories(desk, surveys, create=options["create_categories"])
            except UnknownCategories as refusal:
                raise Refusal(f"{refusal} Add --create-categories to create them.") from None
            for run, found in zip(runs, surveys, strict=True):
                store_rows(run, spool.take(found.rows), partial(self._show_progress, found.rows))
                self._report(run)
        if rejected := sum(run.counts.get("rejected", 0) for run in runs):
            raise Refusal(f"{counted(rejected, 'row')} could not be imported; the others were.")

    def _survey(self, run: Import, path: Path, spool: Spool) -> Survey:
        try:
            with path.open("rb") as file, unpacked(file) as stream:
                if run.columns:
                    _check_headings(run, stream)
                return survey(run, stream, spool)
        except AmbiguousDates as question:
            raise Refusal(f"{path}: {question} Add --day-first or --month-first.") from None
        except Refusal as refusal:
            raise Refusal(f"{path}: {refusal}") from None

    def _report(self, run: Import) -> None:
        for line, reason in run.rejected_rows.order_by("pk").values_list("line", "reason").iterator():
            self.say(f"{run.name}, line {line}: {reason}")
        self.stdout.write(f"{run.name}: {summary(run)}")

    def _show_progress(self, rows: int, done: int) -> None:
        if sys.stderr.isatty():
            self.stderr.write(f"{done:,} of {rows:,} rows" if done < rows else "\033[K", style_func=str, ending="\r")


def _check_headings(run: Import, stream: IO[bytes]) -> None:
    headings = {column.heading.casefold() for column in outline(stream, read_options(run)).columns}
    for heading in run.columns:
        if heading.casefold() not in headings:
            raise Refusal(f"There is no column “{heading}”.")


def _name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def _column(text: str) -> tuple[str, str]:
    heading, equals, field = text.rpartition("=")
    if not equals or (field and field not in FIELDS):
        raise Refusal(f"Write --column as HEADING=FIELD, where the field is one of: {', '.join(FIELDS)}.")
    return heading.strip(), field

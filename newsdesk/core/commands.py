"""What all of Newsdesk's commands share."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from newsdesk.core.desks import desk_named
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk
from newsdesk.failures import about_file


class DeskCommand(BaseCommand):
    """Takes `--desk`, hands `handle` that desk, and ends on a refusal with its one sentence."""

    # The checks import every view, which a command has no use for.
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color", "--no-color", "--pythonpath", "--settings", "--traceback", "--verbosity", "--version"
    }  # fmt: skip

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # `cli` looks for `--demo` by its whole name, so `--dem` would load the demo among real data.
        parser = super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)
        # Leaves an error for `cli` to print. Django would put "CommandError:" before it.
        parser.set_defaults(traceback=True)
        parser.add_argument("--desk", default=Desk.DEFAULT_SLUG, metavar="SLUG", help="the desk to work on")
        return parser

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options | {"desk": desk_named(options["desk"])})
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        except OSError as problem:
            raise CommandError(about_file(problem)) from problem

    def write_file(self, blocks: Iterable[bytes]) -> None:
        """Bytes to standard output, so that a file is UTF-8 whatever the terminal's encoding is."""
        binary = getattr(self.stdout, "buffer", None)
        try:
            for block in blocks:
                if binary:
                    binary.write(block)
                else:
                    self.stdout.write(block.decode(), ending="")
            self.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python would complain again when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    def say(self, message: str) -> None:
        """Progress and messages go to standard error, so that results can be piped."""
        self.stderr.write(message, style_func=str)

import os
from typing import Any

from django.core.management.base import CommandParser

from newsdesk.core import running
from newsdesk.core.commands import DeskCommand


class Command(DeskCommand):
    help = "Do one queued job at low priority. The embedded worker starts this for heavy jobs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("job_id", type=int)

    def handle(self, *, job_id: int, **options: Any) -> None:
        if hasattr(os, "nice"):
            os.nice(15)
        running.run(job_id)

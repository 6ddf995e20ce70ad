import os
import sys
from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from newsdesk.core.commands import DeskCommand
from newsdesk.core.errors import Refusal


class Command(DeskCommand, createsuperuser.Command):
    help = "Make an admin of every desk. With --noinput, the password comes from DJANGO_SUPERUSER_PASSWORD."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        # Django would only mention it, and end as if it had succeeded.
        if options["interactive"] and not sys.stdin.isatty():
            raise Refusal("Without a terminal, add --noinput --username NAME and set DJANGO_SUPERUSER_PASSWORD.")
        if not options["interactive"] and options["email"] is None:
            options["email"] = os.environ.get("DJANGO_SUPERUSER_EMAIL", "")
        super().handle(*args, **options)
        if not options["interactive"] and "DJANGO_SUPERUSER_PASSWORD" not in os.environ:
            self.say("The account has no password yet. `newsdesk changepassword USERNAME` sets one.")

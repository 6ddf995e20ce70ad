import os
from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from newsdesk.core.commands import DeskCommand


class Command(DeskCommand, createsuperuser.Command):
    help = "Make an admin of every desk. With --noinput, the password comes from DJANGO_SUPERUSER_PASSWORD."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["interactive"] and options["email"] is None:
            options["email"] = os.environ.get("DJANGO_SUPERUSER_EMAIL", "")
        super().handle(*args, **options)

"""`newsdesk COMMAND`: Django's commands, on a data folder that is ready."""

import gc
import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from newsdesk import home

NEEDS_NO_TABLES = {"help", "--help", "-h", "version", "--version", "check", "makemigrations", "migrate"}


def main() -> None:
    # Batches make many small objects and few cycles, and the default looks for cycles after every 700.
    gc.set_threshold(50_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsdesk.settings")
    arguments = sys.argv[1:] or ["help"]
    if arguments[0] == "serve" and "--demo" in arguments:
        home.switch_to_demo()
    try:
        django.setup()
        if NEEDS_NO_TABLES.isdisjoint({arguments[0], arguments[-1]}):
            if settings.EMBEDDED_DATABASE:
                home.prepare_database()
            elif not home.tables_are_current():
                sys.exit("The database's tables are missing or out of date. Run `newsdesk migrate` first.")
        execute_from_command_line(["newsdesk", *arguments])
    except ImproperlyConfigured as problem:
        sys.exit(str(problem))
    except OperationalError as problem:
        sys.exit(f"The database cannot be used: {' '.join(str(problem).split())}")
    except KeyboardInterrupt:
        sys.exit(130)

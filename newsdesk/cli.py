"""`newsdesk COMMAND`: Django's commands, on a data folder that is ready."""

import gc
import os
import sys

import django
from django.conf import settings
from django.core.management import execute_from_command_line, get_commands

from newsdesk import home
from newsdesk.failures import in_one_sentence

NEEDS_NO_TABLES = {"check", "makemigrations", "migrate"}
# Written out, because Django would list forty commands by app, and describing them would import every one.
OVERVIEW = """\
Usage: newsdesk COMMAND [OPTIONS]

The site
  serve                    start the site; with --demo, on made-up stories
  createsuperuser          make an admin of everything
  changepassword USERNAME  set someone's password
  create_token USERNAME    print a new API token

Articles and categories
  import_articles FILE...  bring in an archive, or articles to review
  export_articles          print every article, with its categories
  import_categories FILE   bring in or change the tree of categories
  export_categories        print the tree

The model
  train                    learn from the filed articles
  suggest FILE             print suggestions for a file, and store nothing
  evaluate [FILE]          measure how often the suggestions are right
  experiment STUDY [FILE]  compare ways of training, in a report

Upkeep
  backup FILE              write everything to one file
  restore FILE             bring a backup back
  migrate                  make or upgrade the tables in PostgreSQL
  check --deploy           check the settings of a production site

`newsdesk help COMMAND` gives a command's options. Data is kept in the folder that
NEWSDESK_HOME names, or else in {folder}."""


def main() -> None:
    # Batches make many small objects and few cycles, and the default looks for cycles after every 700.
    gc.set_threshold(50_000)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsdesk.settings")
    match sys.argv[1:]:
        case [] | ["help" | "--help" | "-h"]:
            print(OVERVIEW.format(folder=home.DEFAULT_FOLDER))
        case ["version" | "--version"]:
            print(f"Newsdesk {_version()}")
        case [command, *options]:
            with in_one_sentence():
                _run(command, options)


def _version() -> str:
    from importlib.metadata import distributions

    return next((found.version for found in distributions(name="newsdesk")), "from a checkout that is not installed")


def _run(command: str, options: list[str]) -> None:
    if command == "serve" and "--demo" in options:
        home.switch_to_demo()
    django.setup()
    if command in get_commands().keys() - NEEDS_NO_TABLES and {"--help", "-h"}.isdisjoint(options):
        if settings.EMBEDDED_DATABASE:
            home.prepare_database()
        elif not home.tables_are_current():
            sys.exit("The database's tables are missing or out of date. Run `newsdesk migrate` first.")
    execute_from_command_line(["newsdesk", command, *options])

"""The data folder, `NEWSDESK_HOME`, which holds the embedded database and the generated secret key."""

import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
from platformdirs import user_data_path

DEFAULT_FOLDER = user_data_path("newsdesk")


def folder() -> Path:
    path = Path(os.environ.get("NEWSDESK_HOME") or DEFAULT_FOLDER).expanduser().absolute()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError:
        raise ImproperlyConfigured(f"NEWSDESK_HOME must name a folder, and {path} is a file.") from None
    except OSError as problem:
        raise ImproperlyConfigured(f"The data folder {path} cannot be made: {problem.strerror}.") from problem
    return path


def switch_to_demo() -> None:
    """Keep the made-up stories away from real data, wherever that is stored."""
    os.environ["NEWSDESK_HOME"] = str(folder() / "demo")
    for name in ("DATABASE_URL", "REDIS_URL", "NEWSDESK_EMAIL_URL", "NEWSDESK_OIDC_ISSUER"):
        os.environ[name] = ""


def database_file() -> Path:
    return _private_file("newsdesk.sqlite3")


def secret_key() -> str:
    path = _private_file("secret-key")
    with FileLock(folder() / "secret-key.lock"):
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def prepare_database() -> None:
    # Two commands may meet an empty folder at the same moment.
    with FileLock(folder() / "database.lock"):
        if not tables_are_current():
            call_command("migrate", verbosity=0, skip_checks=True)


def tables_are_current() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def _private_file(name: str) -> Path:
    """Made here so that only its owner can read it, even in a folder that others can."""
    path = folder() / name
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise ImproperlyConfigured(
            f"The data folder {path.parent} cannot be written to. Change its permissions, or set NEWSDESK_HOME."
        )
    if not path.exists():
        path.touch(mode=0o600)
    return path

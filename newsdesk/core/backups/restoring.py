"""Putting a backup in the place of everything, or, if any of it is wrong, changing nothing."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any

from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, connections, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from newsdesk.core.backups import layout
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Job

BATCH_ROWS = 200
BATCH_BYTES = 2_000_000
DAMAGED = "That backup is damaged or cut short, so nothing was changed."


def restore(stream: IO[bytes], *, overwrite: bool) -> Counter[str]:
    """Returns each table's number of rows."""
    with gzip.open(stream) as lines, connection.cursor() as cursor:
        later = _later_migrations(layout.read_header(lines))
        try:
            # SQLite can alter tables inside a transaction only if its own checks were turned off before.
            with connection.constraint_checks_disabled() if later else nullcontext(), transaction.atomic():
                _clear(layout.tables(), overwrite)
                with _tables_before(later) as tables:
                    counts = _load(lines, tables)
                    for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                        cursor.execute(statement)
        except (*layout.DAMAGE, KeyError, ValidationError) as problem:
            raise Refusal(DAMAGED) from problem
        except (DataError, IntegrityError, ValueError) as problem:
            reason = str(problem).splitlines()[0].rstrip(".")
            raise Refusal(f"The database refused a row of that backup ({reason}), so nothing was changed.") from problem
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
    return counts


def _later_migrations(header: dict[str, Any]) -> list[str]:
    """Those that have come since the backup was made."""
    current, its_own = layout.schema(), header.get("schema")
    if (
        header.get("version") != layout.VERSION
        or not isinstance(its_own, list)
        or any(m not in current for m in its_own)
    ):
        raise Refusal("That backup was made by a newer version of Newsdesk. Upgrade this one first.")
    return [migration for migration in current if migration not in its_own]


@contextmanager
def _tables_before(later: list[str]) -> Iterator[dict[str, type[models.Model]]]:
    """Takes the empty tables back to an older backup's shape, and afterwards migrates its rows like any others."""
    if not later:
        yield layout.tables()
        return
    # PostgreSQL alters no table while checks on it are pending.
    connection.check_constraints()
    schema = [migration.split(".") for migration in layout.schema() if migration not in later]
    for app in {migration.split(".")[0] for migration in later}:
        call_command("migrate", app, dict(schema).get(app, "zero"), verbosity=0)
    loader = MigrationLoader(connection)
    yield layout.tables(loader.project_state([key for key in loader.applied_migrations if key in loader.graph]).apps)
    connection.check_constraints()
    call_command("migrate", verbosity=0)


def _clear(tables: Iterable[str], overwrite: bool) -> None:
    names = [connection.ops.quote_name(table) for table in [*tables, Session._meta.db_table]]
    with connection.cursor() as cursor:
        if not overwrite and layout.holds_data():
            raise Refusal("This installation already holds data. To replace all of it, add --overwrite.")
        if connection.vendor == "postgresql":
            cursor.execute(f"LOCK {', '.join(names)} IN EXCLUSIVE MODE")
        # It would go on to write what it has read from the old data among the new.
        if Job.objects.filter(state=Job.State.RUNNING, overdue_at__gt=timezone.now()).exists():
            raise Refusal("A job is still running. Stop the site and workers, and try again in half a minute.")
        for name in names:
            # Not TRUNCATE, which would pass the search index's triggers by.
            cursor.execute(f"DELETE FROM {name}")


def _load(lines: Iterable[bytes], tables: dict[str, type[models.Model]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    heading: dict[str, Any] = {}
    for part in _parts(lines):
        if isinstance(part, dict):
            heading = part
        else:
            _insert(tables[heading["table"]], heading["columns"], part)
            counts[heading["table"]] += len(part)
    if heading.get("rows") != counts:
        raise Refusal(DAMAGED)
    return counts


def _parts(lines: Iterable[bytes]) -> Iterator[dict[str, Any] | list[list[Any]]]:
    """Headings, and between them the rows in batches."""
    rows: list[list[Any]] = []
    size = 0
    for line in lines:
        is_row = line.startswith(b"[")
        if rows and (not is_row or len(rows) == BATCH_ROWS or size > BATCH_BYTES):
            yield rows
            rows, size = [], 0
        if is_row:
            rows.append(json.loads(line))
            size += len(line)
        else:
            yield json.loads(line)


def _insert(model: type[models.Model], columns: list[str], rows: list[list[Any]]) -> None:
    """Plain SQL, so that no default or `save` changes a value on its way back."""
    by_column = {field.column: field for field in layout.columns(model)}
    fields = [by_column[column] for column in columns]
    # Django's `connection` is a proxy, which is slow when asked for every value.
    database = connections["default"]
    values = [
        field.get_db_prep_save(field.to_python(value), database)
        for row in rows
        for field, value in zip(fields, row, strict=True)
    ]
    table, *names = map(database.ops.quote_name, [model._meta.db_table, *columns])
    placeholders = ", ".join([f"({', '.join(['%s'] * len(names))})"] * len(rows))
    with database.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} ({', '.join(names)}) VALUES {placeholders}", values)

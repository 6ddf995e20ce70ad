"""Inserting many rows at once, where `bulk_create` would spend most of the time preparing each value."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connections, models

Row = TypeVar("Row", bound=models.Model)

# Both database drivers take these fields' values as they are.
_PLAIN_FIELDS = (
    *(models.BooleanField, models.CharField, models.FloatField),
    *(models.ForeignKey, models.IntegerField, models.TextField),
)
# SQLite allows 32,766 in a statement.
_PARAMETERS = 30_000


def insert(objects: Iterable[Row]) -> list[Row]:
    """Like `bulk_create`, inside a transaction, for new objects of one model whose related objects are saved."""
    rows = list(objects)
    if rows:
        model = type(rows[0])
        names = [field.attname for field in model._meta.concrete_fields if field is not model._meta.auto_field]
        for row, pk in zip(rows, insert_values(model, names, map(attrgetter(*names), rows)), strict=True):
            row.pk = pk
            row._state.adding, row._state.db = False, "default"
    return rows


def insert_values(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[Any]:
    """Insert rows that give a value for each named field, and return their primary keys."""
    connection = connections["default"]
    quote = connection.ops.quote_name
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in names]
    columns = (
        _prepared(field, values, connection) for field, values in zip(fields, zip(*rows, strict=True), strict=False)
    )
    prepared = list(zip(*columns, strict=True))
    start = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)}) VALUES "
    )
    end = f" RETURNING {quote(str(model._meta.pk.column))}"
    one_row, step = f"({', '.join(['%s'] * len(fields))})", _PARAMETERS // len(fields)
    keys = []
    with connection.cursor() as cursor:
        for offset in range(0, len(prepared), step):
            some = prepared[offset : offset + step]
            cursor.execute(start + ", ".join([one_row] * len(some)) + end, list(chain.from_iterable(some)))
            keys += [key for (key,) in cursor.fetchall()]
    return keys


def _prepared(field: models.Field, values: Sequence[Any], connection: Any) -> Sequence[Any]:
    if isinstance(field, _PLAIN_FIELDS):
        return values
    prepare: Callable[[Any], Any] = partial(field.get_db_prep_save, connection=connection)
    # Most values repeat within a batch. Lists and dicts cannot be keys, but their text can.
    keys = map(repr, values) if isinstance(field, models.JSONField) else values
    known: dict[Any, Any] = {None: None, "None": None}
    return [
        known[key] if key in known else known.setdefault(key, prepare(value))
        for key, value in zip(keys, values, strict=True)
    ]

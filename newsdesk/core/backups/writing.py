"""Writing a backup while the site runs."""

import base64
import gzip
import io
import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.db import connection, models, transaction
from django.utils import timezone

from newsdesk.core.backups import layout
from newsdesk.core.errors import Refusal


def write(stream: IO[bytes]) -> Counter[str]:
    """Write everything as it stood at one moment. Returns each table's number of rows."""
    counts: Counter[str] = Counter()
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    packed = gzip.GzipFile(filename="", mode="wb", fileobj=stream, compresslevel=1)
    with io.TextIOWrapper(io.BufferedWriter(packed, 1 << 18), "ascii", newline="") as lines, _snapshot():
        header = {"format": layout.FORMAT, "version": layout.VERSION, "made": timezone.now()}
        print(encode(header | {"schema": layout.schema()}), file=lines)
        for table, model in layout.tables().items():
            print(encode({"table": table, "columns": [field.column for field in layout.columns(model)]}), file=lines)
            for row in _rows(model):
                lines.write(encode(row) + "\n")
                counts[table] += 1
        print(encode({"rows": counts}), file=lines)
    return counts


def write_file(path: Path) -> Counter[str]:
    """Only its owner can read the file, and it takes the place of an older backup only once it is whole."""
    if path.exists():
        _check_replaceable(path)
    elif not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    if not os.access(path.parent, os.W_OK):
        raise Refusal(f"The folder {path.absolute().parent} cannot be written to.")
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            counts = write(file)
            file.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)
    except OSError as problem:
        raise Refusal(f"{path} could not be written: {problem.strerror}.") from problem
    finally:
        Path(unfinished).unlink(missing_ok=True)
    return counts


def _check_replaceable(path: Path) -> None:
    if not path.is_file():
        raise Refusal(f"{path} is not a file. Name a file, or - for standard output.")
    if not path.stat().st_size:
        return
    try:
        with gzip.open(path) as older:
            layout.read_header(older)
    except Refusal:
        raise Refusal(f"{path} exists and is not a backup, so it was left alone.") from None
    if not layout.holds_data():
        raise Refusal(f"This installation is empty, so {path} was left alone. Check NEWSDESK_HOME and DATABASE_URL.")


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
        else:
            # Not `atomic`, which would take SQLite's write lock and keep every editor waiting.
            cursor.execute("SAVEPOINT backup")
            try:
                yield
            finally:
                cursor.execute("RELEASE backup")


def _rows(model: type[models.Model]) -> Iterator[tuple[Any, ...]]:
    fields = layout.columns(model)
    # A row with a file in it can run to tens of megabytes.
    at_a_time = 1 if any(isinstance(field, models.BinaryField) for field in fields) else 500
    return model._base_manager.order_by("pk").values_list(*(f.attname for f in fields)).iterator(at_a_time)


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)

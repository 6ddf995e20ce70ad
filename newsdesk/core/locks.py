import zlib

from django.db import connection


def lock(desk_id: int, subject: str) -> None:
    """Let no other transaction past this point for the same desk and subject until this one ends."""
    # A SQLite transaction already has the whole database to itself.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [zlib.crc32(subject.encode()) >> 1, desk_id])

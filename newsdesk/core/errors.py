from django.db import InterfaceError, OperationalError

DATABASE_OUTAGES = (OperationalError, InterfaceError)
"""The database is away, busy or full. What failed is worth trying again."""


class Refusal(Exception):
    """Something that a person asked for cannot be done. The message tells them why, in one sentence."""

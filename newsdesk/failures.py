"""How a process ends when it cannot go on: with one sentence and a non-zero status."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError, InterfaceError, OperationalError


@contextmanager
def in_one_sentence() -> Iterator[None]:
    """For what a person can mend. A fault of Newsdesk's own keeps its traceback."""
    try:
        yield
    except (CommandError, ImproperlyConfigured) as problem:
        sys.exit(str(problem))
    except (DatabaseError, InterfaceError) as problem:
        # A damaged SQLite file raises the base class. Its other subclasses mean that a query is wrong.
        if type(problem) not in (DatabaseError, InterfaceError, OperationalError):
            raise
        sys.exit(f"The database cannot be used: {' '.join(str(problem).split())}")
    except OSError as problem:
        sys.exit(about_file(problem))
    except KeyboardInterrupt:
        print("\nStopped before it finished.", file=sys.stderr)
        sys.exit(130)


def about_file(problem: OSError) -> str:
    return f"{problem.filename or 'Reading or writing failed'}: {problem.strerror or problem}."

"""Waking a worker. The work itself is always a row, so a message that is lost only causes delay."""

import logging
from functools import partial

from django.conf import settings
from django.db import transaction

log = logging.getLogger(__name__)


def wake(task: str, *ids: int, queue: str = "celery") -> None:
    """Send a Celery task by name, once the current transaction has committed."""
    if settings.SEND_MESSAGES:
        transaction.on_commit(partial(_send, task, ids, queue))


def _send(task: str, ids: tuple[int, ...], queue: str) -> None:
    # Imported late: most commands never send anything.
    from kombu.exceptions import OperationalError

    from newsdesk.celery import app

    try:
        app.send_task(task, ids, queue=queue, retry=False, ignore_result=True)
    except OperationalError as problem:
        log.warning("The broker is away, so the sweep will send %s later: %s", task, problem)

"""Waking a worker. The work itself is always a row, so a message that is lost only causes delay."""

import logging
import time
from functools import partial

from django.conf import settings
from django.db import transaction

log = logging.getLogger(__name__)

# A broker that hangs costs the sender its timeout, so after one failure nobody tries for a while.
REST_SECONDS = 10
_resting_until = 0.0
# A message without ids only says "look for work". Behind a backlog, thousands of those would bury every other task.
NUDGE_SECONDS = 10
# Waiting work is sent again and again, so a worker that has been away for days must be able to pass over the copies.
MESSAGE_SECONDS = 600


def wake(task: str, *ids: int, queue: str = "celery") -> None:
    """Send a Celery task by name, once the current transaction has committed."""
    if settings.SEND_MESSAGES:
        transaction.on_commit(partial(_send, task, ids, queue))


def answers() -> bool:
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _send(task: str, ids: tuple[int, ...], queue: str) -> None:
    global _resting_until
    if time.monotonic() < _resting_until:
        return
    # Imported late: most commands never send anything.
    from newsdesk.celery import app

    lifetime = MESSAGE_SECONDS if ids else NUDGE_SECONDS
    try:
        app.send_task(task, ids, queue=queue, retry=False, ignore_result=True, expires=lifetime)
    except Exception as problem:
        # Whatever went wrong, the caller's work is committed, and must not look as if it had failed.
        _resting_until = time.monotonic() + REST_SECONDS
        log.warning("The broker is away, so the sweep will send %s later: %s", task, problem)

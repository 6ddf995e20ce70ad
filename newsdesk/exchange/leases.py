"""Talking to many servers at once. Each gets a thread of its own, so one that hangs costs no worker its place."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from newsdesk.exchange.models.remote import Remote

log = logging.getLogger(__name__)

Server = TypeVar("Server", bound=Remote)

QUEUE = "network"
WAIT_AFTER_A_FAULT = timedelta(minutes=1)


class Crew(Generic[Server]):
    """Runs `work` on rows that are due, each under a lease. `work` ends by calling `release`."""

    def __init__(self, work: Callable[[Server], None], *, lease: timedelta, at_once: int) -> None:
        self._work = work
        self._lease = lease
        self._at_once = at_once
        self._places = threading.BoundedSemaphore(at_once)

    def start(self, servers: QuerySet[Server]) -> list[threading.Thread]:
        now = timezone.now()
        free = servers.filter(paused=False, due__lte=now, leased_until__lte=now)
        threads = []
        # Those that are known to fail get the places that the others leave.
        for server in list(free.select_related("desk").order_by("failures", "due")[: self._at_once]):
            server.leased_until = now + self._lease
            if not self._places.acquire(blocking=False):
                break
            thread = threading.Thread(target=self._run, args=[server], name=f"{QUEUE}-{server.pk}", daemon=True)
            try:
                if free.filter(pk=server.pk).update(leased_until=server.leased_until):
                    thread.start()
                    threads.append(thread)
            finally:
                if thread.ident is None:
                    self._places.release()
        return threads

    def _run(self, server: Server) -> None:
        try:
            self._work(server)
        except Exception as error:
            log.exception("%s %s failed", type(server).__name__, server.pk)
            problem = f"Newsdesk itself failed ({type(error).__name__}). The server's log has the details."
            release(server, problem=problem, failures=F("failures") + 1, due=timezone.now() + WAIT_AFTER_A_FAULT)
        finally:
            self._places.release()
            connection.close()


def held(server: Server) -> QuerySet[Server]:
    """The row, for as long as nobody has taken the lease over."""
    return type(server)._default_manager.filter(pk=server.pk, leased_until=server.leased_until)


def release(server: Remote, **fields: Any) -> None:
    held(server).update(leased_until=timezone.now(), **fields)

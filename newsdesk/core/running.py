"""Doing one job, under a lease that is renewed for as long as its process lives."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import F
from django.utils import timezone
from django.utils.module_loading import import_string

from newsdesk.core.errors import DATABASE_OUTAGES, Refusal
from newsdesk.core.models import Job

log = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
HEARTBEAT_SECONDS = 1.0
# An outage is not the job's fault, so it gets these tries whatever its own limit.
TRIES_THROUGH_OUTAGES = 3


class Cancelled(Exception):
    """The job was cancelled, or has passed to another worker."""


class Run:
    """A job in the hands of its function."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.desk = job.desk
        # The attempt's number is the lease: once another worker takes over, these updates match no row.
        self._row = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)
        self._cancelled = threading.Event()
        self._ended = threading.Event()
        # Also told of progress, when a command is doing the job.
        self.watcher: Callable[[float, str], None] | None = None

    def report(self, progress: float, message: str) -> None:
        """Say how far the work is, from 0 to 1. Costs no query, and raises `Cancelled` when the job must stop."""
        self.job.progress, self.job.message = progress, message
        if self.watcher:
            self.watcher(progress, message)
        if self._cancelled.is_set():
            raise Cancelled

    def perform(self, *, may_requeue: bool = False) -> None:
        threading.Thread(target=self._heartbeat, daemon=True).start()
        state, message = Job.State.FAILED, "Stopped before it finished."
        try:
            summary = import_string(settings.JOBS[self.job.name])(self, **self.job.arguments)
            state, message = Job.State.DONE, summary or ""
        except Cancelled:
            state, message = Job.State.CANCELLED, ""
        except Refusal as refusal:
            message = str(refusal)
        except DATABASE_OUTAGES as outage:
            log.exception("Job %s (%s) lost the database", self.job.pk, self.job.name)
            message = f"The database was away or out of space: {' '.join(str(outage).split())}"
            if may_requeue and self.job.attempts < TRIES_THROUGH_OUTAGES:
                state = Job.State.QUEUED
        except Exception as error:
            log.exception("Job %s (%s) failed", self.job.pk, self.job.name)
            message = f"{type(error).__name__}: {error}"
        finally:
            self._ended.set()
            self._record(state, message)

    def _record(self, state: Job.State, message: str) -> None:
        """Waits out a restart of the database. Past the lease, the sweep takes the job back instead."""
        give_up = timezone.now() + LEASE
        progress = 1 if state == Job.State.DONE else self.job.progress
        while True:
            now = timezone.now()
            ending = {"overdue_at": now} if state == Job.State.QUEUED else {"finished": now}
            try:
                self._row.update(state=state, message=message, progress=progress, **ending)
                return
            except DATABASE_OUTAGES:
                if now > give_up:
                    raise
                connection.close()
                time.sleep(HEARTBEAT_SECONDS)

    def _heartbeat(self) -> None:
        while not self._ended.wait(HEARTBEAT_SECONDS):
            try:
                self._row.update(
                    overdue_at=timezone.now() + LEASE, progress=self.job.progress, message=self.job.message
                )
                if not self._row.filter(cancel_requested=False).exists():
                    self._cancelled.set()
            except DATABASE_OUTAGES:
                # The next beat reconnects; the lease outlasts a restart of the database.
                connection.close()
        connection.close()


def run(job_id: int) -> None:
    """Do the job, unless another worker has claimed it. Its function may return a sentence that sums it up."""
    if claimed := claim(job_id):
        claimed.perform(may_requeue=True)


def claim(job_id: int) -> Run | None:
    """A command that does a job itself queues and claims it in one transaction, so that no worker can."""
    now = timezone.now()
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, started=now, overdue_at=now + LEASE
    )
    return Run(Job.objects.select_related("desk").get(pk=job_id)) if claimed else None

"""Queueing, cancelling and re-sending background jobs. `running` does them."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from newsdesk.core import broker
from newsdesk.core.locks import lock
from newsdesk.core.models import Desk, Job, User

RESEND_AFTER = timedelta(seconds=15)
KEEP_FINISHED = timedelta(days=30)
LOST_WORKER = "The worker stopped before it finished. It may have been restarted, or have run out of memory."


@transaction.atomic
def queue(
    desk: Desk, name: str, *, lane: str = "", by: User | None = None, max_attempts: int = 3, **arguments: Any
) -> Job:
    """Queue a job. If its lane already has an open job, that one is returned instead."""
    if lane:
        lock(desk.pk, f"lane {lane}")
        if open_job := Job.objects.filter(desk=desk, lane=lane, finished=None).first():
            return open_job
    job = Job.objects.create(
        desk=desk,
        name=name,
        arguments=arguments,
        lane=lane,
        requested_by=by,
        max_attempts=max_attempts,
        overdue_at=timezone.now() + (RESEND_AFTER if settings.SEND_MESSAGES else timedelta()),
    )
    _send(job)
    return job


@transaction.atomic
def queue_once(desk: Desk, name: str) -> None:
    """Queue a job that catches up with whatever has changed, unless one has yet to start."""
    # Holding the queued job's row keeps it from starting before this transaction's changes can be seen.
    if not desk.jobs.filter(name=name, state=Job.State.QUEUED).select_for_update().first():
        queue(desk, name)


def cancel(job: Job) -> None:
    """A queued job ends at once; a running one when it next reports progress."""
    Job.objects.filter(pk=job.pk, finished=None).update(cancel_requested=True)
    Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished=timezone.now())


def sweep() -> None:
    """Take back jobs whose worker died, and send again those whose message may be lost."""
    now = timezone.now()
    overdue = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING], overdue_at__lte=now)
    if not overdue.exists():
        return
    abandoned = overdue.filter(state=Job.State.RUNNING)
    abandoned.filter(cancel_requested=True).update(state=Job.State.CANCELLED, finished=now)
    abandoned.filter(attempts__gte=F("max_attempts")).update(state=Job.State.FAILED, message=LOST_WORKER, finished=now)
    abandoned.update(state=Job.State.QUEUED)
    for job in list(overdue.order_by("overdue_at")[:500]):
        if overdue.filter(pk=job.pk, state=Job.State.QUEUED).update(overdue_at=now + RESEND_AFTER):
            _send(job)


def forget_old() -> None:
    Job.objects.filter(finished__lt=timezone.now() - KEEP_FINISHED).delete()


def _send(job: Job) -> None:
    broker.wake(
        "newsdesk.core.tasks.run_job", job.pk, queue="training" if job.name in settings.HEAVY_JOBS else "celery"
    )

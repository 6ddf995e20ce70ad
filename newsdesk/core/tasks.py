import os
import subprocess
import sys

from celery import shared_task
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from newsdesk.core import jobs, rates, running
from newsdesk.core.models import Job


@shared_task
def run_job(job_id: int) -> None:
    heavy = Job.objects.filter(pk=job_id, state=Job.State.QUEUED, name__in=settings.HEAVY_JOBS)
    if not settings.REDIS_URL and heavy.exists():
        # The embedded worker shares the site's interpreter, where editors would wait for it.
        subprocess.run(
            [sys.executable, "-m", "newsdesk", "run_job", str(job_id)],
            cwd=settings.IMPORT_ROOT,
            # As given, it may be relative to the folder that `serve` was started in.
            env=os.environ | {"NEWSDESK_HOME": str(settings.HOME)},
        )
    else:
        running.run(job_id)


@shared_task
def sweep() -> None:
    jobs.sweep()


@shared_task
def forget_old() -> None:
    jobs.forget_old()
    rates.forget_old()
    SessionStore.clear_expired()

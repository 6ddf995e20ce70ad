"""The Celery worker and scheduler as threads of `serve`, for an installation without Redis."""

import threading

from celery.beat import Service
from celery.worker import WorkController
from django.conf import settings

from newsdesk.celery import app

# Enough that long jobs leave room for the sweeps. Only one classifies at a time.
WORKER_THREADS = 16


def start() -> None:
    settings.SEND_MESSAGES = True
    app.loader.import_default_modules()
    worker = WorkController(
        app=app,
        hostname="embedded",
        pool_cls="threads",
        concurrency=WORKER_THREADS,
        queues=["celery", "network", "training"],
        # With a limit, the memory transport pauses for two seconds whenever it is reached.
        prefetch_multiplier=0,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    # `Service` does not read the setting, and its own default writes files to the current folder.
    beat = Service(app, max_interval=1, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    threading.Thread(target=beat.start, name="beat", daemon=True).start()

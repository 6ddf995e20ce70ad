"""The Celery application: `celery -A newsdesk.celery worker`."""

import os
import sys
from typing import Any

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsdesk.settings")
app = Celery("newsdesk")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.celeryd_init.connect
def refuse_to_idle(**_: Any) -> None:
    if not settings.REDIS_URL:
        sys.exit("A separate worker needs REDIS_URL. Without it, `newsdesk serve` does the work itself.")

"""The Celery application: `celery -A newsdesk.celery worker`."""

import os
import sys
from typing import Any

from celery import Celery, signals
from django.conf import settings

from newsdesk.failures import in_one_sentence

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsdesk.settings")
# Read now, since Celery would bury the advice about a bad setting in a traceback.
with in_one_sentence():
    settings.REDIS_URL  # noqa: B018
app = Celery("newsdesk")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@signals.beat_init.connect
@signals.celeryd_init.connect
def refuse_to_idle(**_: Any) -> None:
    if not settings.SEND_MESSAGES:
        sys.exit("A separate worker or scheduler needs REDIS_URL. Without it, `newsdesk serve` does the work itself.")

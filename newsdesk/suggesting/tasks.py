import threading
import time

from celery import shared_task

from newsdesk.articles.pending import SUGGEST_TASK
from newsdesk.core import broker
from newsdesk.review import auto_filing
from newsdesk.suggesting import worker

# A long backlog is worked off in turns, so that other tasks get theirs.
TURN_SECONDS = 3
# A second thread in the same process would only compete for the interpreter.
_busy = threading.Lock()


@shared_task
def suggest_pending() -> None:
    if not _busy.acquire(timeout=0.1):
        return
    try:
        end_of_turn = time.monotonic() + TURN_SECONDS
        while time.monotonic() < end_of_turn:
            if (stored := worker.suggest_next_batch()) is None:
                return
            auto_filing.file_the_certain(stored)
    finally:
        _busy.release()
    broker.wake(SUGGEST_TASK)

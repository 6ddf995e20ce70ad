from celery import shared_task

from newsdesk.core.models import Desk
from newsdesk.learning import schedule, tallying


@shared_task
def start_due_training() -> None:
    for desk in Desk.objects.all():
        schedule.start_if_due(desk)


@shared_task
def count_decisions() -> None:
    for desk in Desk.objects.all():
        tallying.catch_up(desk)
        tallying.note_queue_length(desk)

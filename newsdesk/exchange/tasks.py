"""Beat runs these. Those on the `network` queue only lease rows and start threads, so they end at once."""

from celery import shared_task

from newsdesk.exchange import embargoes
from newsdesk.exchange.feeds import polling
from newsdesk.exchange.imports import uploads
from newsdesk.exchange.webhooks import managing, sending


@shared_task
def poll_feeds() -> None:
    polling.poll_due_feeds()


@shared_task
def send_webhooks() -> None:
    sending.send_due_messages()


@shared_task
def announce_releases() -> None:
    embargoes.announce_releases()


@shared_task
def forget_old_deliveries() -> None:
    managing.forget_old_deliveries()


@shared_task
def forget_old_uploads() -> None:
    uploads.forget_old_files()

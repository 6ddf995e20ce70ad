from datetime import timedelta

import pytest
from django.utils import timezone

from newsdesk.exchange.models import Webhook
from newsdesk.exchange.webhooks import managing, sending


@pytest.fixture
def new_webhook(transactional_db, desk):
    def add(url, desk=desk, **settings):
        webhook = Webhook(desk=desk, url=url, **settings)
        managing.save_webhook(webhook)
        return webhook

    return add


@pytest.fixture
def webhook(new_webhook, server, categories):
    return new_webhook(server.serve("/hook", status=204))


@pytest.fixture
def after(server, monkeypatch):
    """Lets some time pass with a worker running, and returns the messages that arrived meanwhile."""
    real_now, passed = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real_now() + passed[0])

    def wait(**time):
        before = len(server.requests["/hook"])
        for step in (timedelta(), timedelta(**time)):
            passed[0] += step
            for thread in sending.send_due_messages():
                thread.join()
        return server.messages("/hook")[before:]

    return wait

from datetime import timedelta

import pytest
from django.utils import timezone

from newsdesk.exchange.models import Delivery, Webhook
from newsdesk.exchange.webhooks import managing, sending
from tests.services.servers import wait_until


@pytest.fixture
def decided(webhook, after, new_article, file_under, categories):
    article = new_article()
    file_under(article, categories.oil)
    return article


def change(client, webhook, action):
    return client.post(f"/manage/webhooks/{webhook.pk}/change/", {"action": action}, follow=True)


def test_a_retry_repeats_the_same_message_until_it_is_accepted(webhook, server, after, decided):
    server.serve("/hook", "Database <b>down</b>", status=500)
    after(seconds=6)
    assert webhook.deliveries.get().answer == "500 Internal Server Error: Database <b>down</b>"
    server.serve("/hook")
    after(seconds=6)

    first, second = server.requests["/hook"]
    assert (first.body, first.headers["webhook-id"]) == (second.body, second.headers["webhook-id"])
    assert first.headers["webhook-timestamp"] < second.headers["webhook-timestamp"]
    assert (webhook.deliveries.get().state, Webhook.objects.get().problem) == ("delivered", "")


def test_a_message_that_runs_out_of_tries_can_be_sent_again(webhook, server, after, decided, client_of, admin):
    server.serve("/hook", status=400)
    assert sum(len(after(days=1)) for _ in range(15)) == len(sending.RETRY_WAITS) + 1
    assert webhook.deliveries.get().state == "failed"

    server.serve("/hook")
    assert "Sending 1 message again." in change(client_of(admin), webhook, "resend-failed").text
    [message] = after(days=30)
    assert message["type"] == "article.resent"
    assert sorted(webhook.deliveries.values_list("state", flat=True)) == ["delivered", "replaced"]


def test_sending_an_old_message_again_tells_what_is_true_now(
    webhook, after, decided, file_under, categories, client_of, admin
):
    after(seconds=6)
    file_under(decided, categories.gas)
    after(seconds=6)
    client_of(admin).post(f"/manage/webhooks/messages/{webhook.deliveries.earliest('pk').pk}/resend/")
    [message] = after()
    assert message["data"]["categories"][0]["code"] == "gas"


def test_the_sequence_still_rises_when_a_webhook_is_added_again(
    webhook, new_webhook, after, decided, file_under, categories
):
    [first] = after(seconds=6)
    webhook.delete()
    new_webhook(webhook.url)
    file_under(decided, categories.gas)
    [second] = after(seconds=6)
    assert second["data"]["sequence"] > first["data"]["sequence"]


def test_a_later_message_replaces_one_that_is_being_retried(webhook, server, after, decided, file_under, categories):
    server.serve("/hook", status=500, Retry_After=600)
    after(seconds=6)
    server.serve("/hook")
    file_under(decided, categories.gas)
    assert [m["data"]["categories"][0]["code"] for m in after(seconds=20) + after(days=1)] == ["gas"]


def test_a_message_that_the_receiver_dislikes_holds_up_no_other(
    webhook, server, after, decided, new_article, file_under, categories
):
    server.handle("/hook", lambda handler: handler.answer(status=422 if len(server.requests["/hook"]) == 1 else 200))
    file_under(new_article(), categories.gas)
    after(seconds=6)
    assert list(webhook.deliveries.order_by("pk").values_list("state", flat=True)) == ["pending", "delivered"]


def test_an_overloaded_receiver_is_left_alone_for_as_long_as_it_asks(
    webhook, server, after, decided, new_article, file_under, categories
):
    server.serve("/hook", status=429, Retry_After=600)
    file_under(new_article(), categories.gas)
    assert len(after(seconds=6)) == 1
    server.serve("/hook")
    assert after(minutes=9) == []
    assert len(after(minutes=2)) == 2


def test_a_receiver_that_is_gone_is_paused_and_catches_up_when_resumed(
    webhook, server, after, decided, new_article, file_under, categories
):
    server.serve("/hook", status=410)
    after(seconds=6)
    server.serve("/hook")
    file_under(new_article(), categories.gas)
    assert after(days=1) == []

    managing.resume(webhook)
    assert len(after()) == 2


@pytest.mark.postgres
def test_a_hanging_receiver_holds_up_no_other_and_gets_one_request_at_a_time(webhook, new_webhook, server):
    slow = new_webhook(server.hang("/slow"))
    managing.send_test(slow)
    [hanging] = sending.send_due_messages()
    wait_until(lambda: server.requests["/slow"], "the slow receiver to be called")

    managing.send_test(slow)
    managing.send_test(webhook)
    [quick] = sending.send_due_messages()
    quick.join()
    assert [message["type"] for message in server.messages("/hook")] == ["webhook.test"]
    assert hanging.is_alive()

    server.let_go.set()
    hanging.join()


def test_a_worker_that_dies_after_sending_leaves_the_message_to_be_sent_again(webhook, server, after, decided):
    after(seconds=6)
    webhook.deliveries.update(state=Delivery.State.PENDING)
    Webhook.objects.update(leased_until=timezone.now() + timedelta(minutes=1))
    assert after(seconds=30) == []
    assert after(seconds=31) == server.messages("/hook")[:1]


def test_a_private_receiver_is_refused_when_sending_and_in_the_form(
    webhook, server, after, decided, settings, client_of, admin
):
    settings.ALLOW_PRIVATE = []
    assert "private address" in client_of(admin).post("/manage/webhooks/add/", {"url": server.url("/hook")}).text
    assert after(seconds=6) == []
    assert "private address" in Webhook.objects.get().problem


def test_the_log_forgets_old_messages_but_not_unsent_ones(webhook):
    for state in Delivery.State:
        webhook.deliveries.create(state=state, created=timezone.now() - timedelta(days=31))
    managing.forget_old_deliveries()
    assert set(webhook.deliveries.values_list("state", flat=True)) == {"pending", "held"}

import base64
import hashlib
import hmac
import io
import json
from datetime import timedelta
from unittest.mock import ANY

import pytest
from django.utils import timezone

from newsdesk.exchange import embargoes
from newsdesk.exchange.imports.importing import import_file
from newsdesk.exchange.webhooks import managing, messages, outbox, sending
from newsdesk.review.decisions import undo
from newsdesk.review.models import Method


def told(sent):
    return [(m["type"], m["data"]["status"], [c["code"] for c in m["data"]["categories"]]) for m in sent]


@pytest.mark.postgres
def test_a_decision_is_sent_signed_after_a_few_seconds(webhook, server, after, new_article, file_under, categories):
    article = new_article("Öl & gas", "Text.", external_id="a-17", url="https://quay.example/17")
    file_under(article, categories.oil, categories.markets)
    assert server.requests["/hook"] == after() == []

    [message] = after(seconds=6)
    assert message["type"] == "decision.made"
    assert message["data"] == {
        "desk": "default",
        "sequence": ANY,
        "id": "a-17",
        "key": article.key,
        "url": "https://quay.example/17",
        "status": "reviewed",
        "title": "Öl & gas",
        "embargoed_until": None,
        "categories": [
            {"code": "oil", "name": "Oil", "path": "Fuels > Oil", "parent": "fuels"},
            {"code": "markets", "name": "Markets", "path": "Markets", "parent": None},
        ],
    }
    [request] = server.requests["/hook"]
    signed = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}.".encode() + request.body
    digest = hmac.digest(base64.b64decode(webhook.secret.removeprefix("whsec_")), signed, hashlib.sha256)
    assert request.headers["webhook-signature"] == "v1," + base64.b64encode(digest).decode()
    assert after(hours=1) == []
    assert sending.send_due_messages() == []


@pytest.mark.parametrize("worker_saw_it", [False, True])
def test_a_quick_undo_cancels_the_message(webhook, after, desk, new_article, file_under, categories, worker_saw_it):
    decision = file_under(new_article(), categories.oil)
    if worker_saw_it:
        after()
    undo(desk, [decision.pk], None)

    assert after(minutes=1) == []
    assert webhook.deliveries.get().state == "cancelled"


def test_a_late_undo_is_sent_with_a_higher_sequence(webhook, after, desk, new_article, file_under, categories):
    decision = file_under(new_article(), categories.oil)
    [made] = after(seconds=6)
    undo(desk, [decision.pk], None)
    [undone] = after(minutes=1)

    assert told([undone]) == [("decision.undone", "waiting", [])]
    assert undone["data"]["sequence"] > made["data"]["sequence"]


def test_undoing_a_correction_still_sends_the_first_decision(webhook, after, desk, new_article, file_under, categories):
    article = new_article()
    file_under(article, categories.oil)
    undo(desk, [file_under(article, categories.gas).pk], None)
    assert told(after(seconds=6)) == [("decision.made", "reviewed", ["oil"])]


def test_a_decision_made_as_a_message_is_written_still_waits_for_its_undo(
    webhook, after, desk, new_article, file_under, categories, monkeypatch
):
    article, corrections, describe = new_article(), [], messages.describe
    file_under(article, categories.oil)

    def correct_first(*arguments):
        if not corrections:
            corrections.append(file_under(article, categories.gas))
            undone_after = describe(*arguments)
            undo(desk, [corrections[0].pk], None)
            return undone_after
        return describe(*arguments)

    monkeypatch.setattr(messages, "describe", correct_first)
    assert told(after(seconds=6) + after(minutes=1)) == [("decision.made", "reviewed", ["oil"])]


def test_auto_filing_and_rejections_are_sent(webhook, after, new_article, file_under, categories):
    file_under(new_article(), categories.wind, user=None, method=Method.AUTOMATIC)
    file_under(new_article(), rejected=True)
    assert told(after(seconds=6)) == [("decision.made", "auto_filed", ["wind"]), ("decision.made", "rejected", [])]


def test_an_archive_import_sends_nothing(webhook, after, desk, monkeypatch):
    monkeypatch.setattr(outbox, "BATCH_SIZE", 2)
    rows = [
        {"id": status, "title": f"An old {status} story", "categories": ["Fuels > Oil"], "status": status}
        for status in ("reviewed", "auto_filed", "rejected", "withdrawn")
    ]
    import_file(desk, io.BytesIO("\n".join(map(json.dumps, rows)).encode()), "archive.jsonl")

    assert desk.articles.count() == 4
    assert after(minutes=1) == []
    assert sending.send_due_messages() == []


def test_earlier_decisions_and_other_desks_are_not_sent(
    new_webhook, server, after, other_desk, new_article, file_under, categories
):
    new_webhook(server.serve("/hook"), desk=other_desk)
    file_under(new_article(), categories.oil)
    new_webhook(server.url("/hook"))
    assert after(minutes=1) == []


def test_a_withdrawal_goes_at_once_without_text_and_ends_earlier_retries(
    webhook, server, after, new_article, file_under, categories
):
    server.serve("/hook", status=500)
    file_under(new_article("Minister resigns", "A wrong story.", external_id="a-1"), categories.oil)
    after(seconds=6)
    server.serve("/hook")
    new_article("KILL", external_id="a-1", withdrawn=True)

    [notice] = after()
    assert told([notice]) == [("article.withdrawn", "withdrawn", [])]
    assert notice["data"].keys() == {"desk", "sequence", "id", "key", "url", "status", "categories"}
    assert after(days=1) == []


@pytest.mark.postgres
def test_an_embargo_holds_the_message_until_the_release(webhook, after, desk, new_article, file_under, categories):
    until = timezone.now() + timedelta(hours=1)
    file_under(new_article(embargoed_until=until), categories.oil)
    new_article("Nobody files this one", embargoed_until=until)
    embargoes.announce_releases()
    assert after(minutes=59) == []
    assert webhook.deliveries.get().state == "held"

    after(minutes=2)
    embargoes.announce_releases()
    embargoes.announce_releases()
    assert told(after(seconds=1)) == [("article.released", "reviewed", ["oil"])]
    assert desk.events.filter(kind="article.released").count() == 2


def test_an_admin_can_ask_for_embargoed_articles(webhook, after, new_article, file_under, categories):
    file_under(new_article(embargoed_until=timezone.now() + timedelta(hours=1)), categories.oil)
    after(seconds=6)
    webhook.include_embargoed = True
    managing.save_webhook(webhook)

    [message] = after()
    assert message["data"]["embargoed_until"]


def test_an_embargo_imposed_later_stops_a_retry(webhook, server, after, desk, new_article, file_under, categories):
    server.serve("/hook", status=500)
    file_under(new_article(), categories.oil)
    after(seconds=6)
    desk.articles.update(embargoed_until=timezone.now() + timedelta(days=1))
    assert after(hours=1) == []


@pytest.mark.postgres
def test_a_merge_or_a_move_sends_each_affected_article(webhook, after, new_article, file_under, categories):
    file_under(new_article(), categories.oil, categories.markets)
    file_under(new_article(), categories.wind)
    after(seconds=6)

    categories.oil.merged_into = categories.gas
    categories.oil.save()
    assert told(after(seconds=6)) == [("category.changed", "reviewed", ["gas", "markets"])]

    categories.wind.parent = categories.markets
    categories.wind.save()
    [moved] = after(seconds=6)
    assert moved["data"]["categories"] == [
        {"code": "wind", "name": "Wind", "path": "Markets > Wind", "parent": "markets"}
    ]

    categories.wind.description = "Turbines on land and at sea."
    categories.wind.save()
    assert after(minutes=1) == []


def test_todays_decisions_go_ahead_of_a_merges_backlog(webhook, after, new_article, file_under, categories):
    for _ in range(2):
        file_under(new_article(), categories.oil, method=Method.IMPORTED)
    categories.oil.merged_into = categories.gas
    categories.oil.save()
    after()
    file_under(new_article(), categories.wind)
    assert [message["type"] for message in after(minutes=1)] == ["decision.made", *["category.changed"] * 2]

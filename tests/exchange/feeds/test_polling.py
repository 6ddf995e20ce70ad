import gzip
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.exchange import news
from newsdesk.exchange.feeds import following, polling
from newsdesk.exchange.models import Feed
from newsdesk.review.models import Decision
from tests.services.servers import wait_until
from tests.web_server import rss

FERRY = ("1", "Ferry fares rise", "The island ferry will cost a fifth more from May, the harbour board said on Monday.")
WIND = ("2", "Wind farm approved", "Councillors backed forty turbines off the northern headland after a long debate.")


def titles():
    return list(Article.objects.order_by("pk").values_list("title", flat=True))


def minutes_until_due(feed):
    return round((feed.due - feed.polled) / timedelta(minutes=1))


@pytest.mark.postgres
def test_a_feeds_items_wait_for_review_oldest_first(server, follow, poll):
    feed = poll(follow(server.serve("/rss", rss((*WIND, "<category>Energy</category>"), FERRY)), kind="report"))

    assert titles() == ["Ferry fares rise", "Wind farm approved"]
    wind = Article.objects.last()
    assert (wind.status, wind.source_name, wind.kind, wind.hints) == (
        "waiting",
        "Harbour Gazette",
        "report",
        ["Energy"],
    )
    assert (feed.name, feed.article_count, feed.problem, minutes_until_due(feed)) == ("Harbour Gazette", 2, "", 15)
    assert polling.poll_due_feeds() == []


def test_polling_is_conditional_and_adds_nothing_twice(server, follow, poll):
    validators = {"ETag": '"v1"', "Last_Modified": "Mon, 02 Mar 2026 09:00:00 GMT"}
    feed = poll(follow(server.serve("/rss", rss(FERRY), **validators)))
    server.serve("/rss", status=304)
    assert poll(feed).problem == ""
    server.serve("/rss", rss(WIND, FERRY))
    poll(poll(feed))

    asked = [(r.headers["If-None-Match"], r.headers["If-Modified-Since"]) for r in server.requests["/rss"]]
    assert asked == [(None, None), *[tuple(validators.values())] * 2, (None, None)]
    assert (len(titles()), feed.article_count) == (2, 2)


def test_a_corrected_item_is_a_revision_and_another_story_under_its_guid_is_not(server, follow, poll):
    feed = poll(follow(server.serve("/rss", rss(FERRY))))
    server.serve("/rss", rss(("1", "Ferry fares to rise in May", FERRY[2])))
    poll(feed)
    assert titles() == ["Ferry fares to rise in May"]

    server.serve("/rss", rss(("1", *WIND[1:])))
    poll(feed)
    assert titles() == ["Ferry fares to rise in May", "Wind farm approved"]


def test_a_feed_that_is_removed_and_added_again_knows_its_articles(server, follow, poll):
    poll(follow(server.serve("/rss", rss(FERRY)))).delete()
    poll(follow(server.url("/rss")))
    assert len(titles()) == 1


def test_a_stray_ampersand_loses_no_item(server, follow, poll):
    poll(follow(server.serve("/rss", rss(WIND, ("3", "Fish & chips", "Cod & haddock cost more."), FERRY))))
    assert titles() == ["Ferry fares rise", "Fish & chips", "Wind farm approved"]


def test_a_json_source_cannot_label_articles(server, follow, poll, categories):
    items = [{"id": "1", "title": "Oil up", "categories": ["Fuels > Oil"], "status": "reviewed", "key": "mine"}]
    poll(follow(server.serve("/wire.json.gz", gzip.compress(json.dumps(items).encode())), name="Wire"))

    article = Article.objects.get()
    assert (article.status, article.hints, article.source_name) == ("waiting", ["Fuels > Oil"], "Wire")
    assert article.key != "mine"
    assert not Decision.objects.exists()


def test_an_item_that_cannot_be_stored_is_reported_and_the_rest_arrive(server, follow, poll):
    feed = poll(follow(server.serve("/rss", rss(("9", "x" * 3000, "Too long a title."), FERRY))))
    assert titles() == ["Ferry fares rise"]
    assert "Item 1 was left out. The title is over" in feed.warning


def test_failures_back_off_until_the_feed_works_again(server, follow, poll):
    feed = follow(server.serve("/rss", status=500))
    assert [minutes_until_due(poll(feed)) for _ in range(7)] == [15, 30, 60, 120, 240, 360, 360]
    assert (feed.failures, feed.problem) == (7, "The server answered 500 Internal Server Error.")

    server.serve("/rss", rss(FERRY))
    assert (minutes_until_due(poll(feed)), feed.failures, feed.problem) == (15, 0, "")


def test_retry_after_is_honoured(server, follow, poll):
    assert minutes_until_due(poll(follow(server.serve("/rss", status=429, Retry_After=36_000)))) == 600


def test_a_feed_that_is_gone_is_paused(server, follow, poll):
    feed = poll(poll(follow(server.serve("/rss", status=410))))
    assert (feed.paused, len(server.requests["/rss"])) == (True, 1)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("", "empty"),
        ("Down for maintenance", "neither JSON nor XML"),
        ("<html><body>Sign in</body></html>", "web page"),
        ('{"error": "no key"}', "No item can be read"),
    ],
)
def test_what_is_no_feed_is_named_and_asked_for_in_full_next_time(server, follow, poll, body, problem):
    feed = poll(follow(server.serve("/rss", body, ETag='"broken"')))
    assert problem in feed.problem
    assert (feed.etag, titles()) == ("", [])


def test_a_feed_past_the_limit_on_items_is_refused(server, follow, poll, monkeypatch):
    monkeypatch.setattr(news, "MAX_ITEMS", 1)
    assert "which is the limit" in poll(follow(server.serve("/rss", rss(FERRY, WIND)))).problem


@pytest.mark.parametrize("mistyped_at_first", [False, True])
def test_a_sites_address_leads_to_its_feed(server, follow, poll, mistyped_at_first):
    server.serve("/rss", rss(FERRY))
    page = '<html><head><link rel="alternate" type="application/rss+xml" href="/rss"></head></html>'
    site = server.serve("/", page, Content_Type="text/html")
    feed = follow(server.url("/typo") if mistyped_at_first else site)
    if mistyped_at_first:
        poll(feed).url = site
        following.save_feed(feed)
    poll(poll(feed))
    assert (feed.url, titles()) == (server.url("/rss"), ["Ferry fares rise"])


@pytest.mark.postgres
def test_hanging_feeds_hold_up_no_other_and_are_not_polled_twice(server, follow):
    for number in range(40):
        follow(server.hang(f"/slow/{number}"))
    hanging = polling.poll_due_feeds()
    wait_until(lambda: len(server.requests) == 40, "every slow feed to be asked")

    follow(server.serve("/rss", rss(FERRY)))
    [quick] = polling.poll_due_feeds()
    quick.join()
    assert titles() == ["Ferry fares rise"]
    assert all(thread.is_alive() for thread in hanging)

    server.let_go.set()
    for thread in hanging:
        thread.join()
    assert Feed.objects.filter(failures=1).count() == 40


def test_a_dead_workers_feed_is_polled_when_its_lease_ends(server, follow, poll):
    feed = follow(server.serve("/rss", rss(FERRY)))
    Feed.objects.update(leased_until=timezone.now() + timedelta(minutes=1))
    assert poll(feed).polled is None

    Feed.objects.update(leased_until=timezone.now())
    assert poll(feed).article_count == 1


def test_a_poll_that_was_overtaken_leaves_no_mark(server, follow, poll):
    feed = follow(server.hang("/old"))
    [overtaken] = polling.poll_due_feeds()
    feed.url = server.serve("/new", rss(FERRY))
    following.save_feed(feed)
    poll(feed)
    server.let_go.set()
    overtaken.join()

    feed.refresh_from_db()
    assert (feed.failures, feed.article_count) == (0, 1)


def test_a_fault_of_our_own_is_shown_and_tried_again(server, follow, poll, monkeypatch):
    feed = follow(server.serve("/rss", rss(FERRY)))
    with monkeypatch.context() as patch:
        patch.setattr(news, "receive_all", lambda *_: 1 / 0)
        assert "ZeroDivisionError" in poll(feed).problem
    assert (poll(feed).problem, titles()) == ("", ["Ferry fares rise"])


def test_real_feeds_arrive_once(server, follow, poll, shared):
    names = ["rss/kc0011-gb2312.rss", "rss/golem-iso-8859-1.xml", "atom/akamai.xml", "jsonfeed/inessential.json"]
    lines = (shared / "formats/expected.jsonl").read_bytes().splitlines()
    expected = {line["file"]: line for line in map(json.loads, lines)}
    for name in names:
        feed = poll(follow(server.serve(f"/{name}", (shared / "formats" / name).read_bytes(), Content_Type="text/xml")))
        Feed.objects.update(seen=[])
        assert (poll(feed).problem, feed.article_count) == ("", expected[name]["articles"]), name
        assert expected[name]["first_title"] in titles()

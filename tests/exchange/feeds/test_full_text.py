import pytest

from newsdesk.articles.models import Article
from newsdesk.exchange.feeds import polling
from tests.web_server import rss

pytestmark = pytest.mark.filterwarnings("ignore:SOCKS support")

STORY = [
    "The island ferry will cost a fifth more from May, the harbour board said on Monday, blaming the price of diesel.",
    "Commuters who buy a season ticket before the end of April will keep the old fare for another twelve months.",
    "The café on the quay expects fewer day trippers, and its owner has asked the council to think again about it.",
]
PAGE = (
    "<html><body><nav><a href='/'>Home</a> <a href='/sport'>Sport</a></nav><article><h1>Ferry fares rise</h1>"
    f"{''.join(f'<p>{paragraph}</p>' for paragraph in STORY)}"
    "</article><footer>All rights reserved</footer></body></html>"
)


def item(server, path="/ferry", summary="The island ferry will cost more…"):
    return path, "Ferry fares rise", summary, f"<link>{server.url(path)}</link>"


def test_a_summary_is_replaced_by_the_pages_story_which_is_fetched_once(server, follow, poll):
    server.serve("/ferry", PAGE.encode("cp1252"), Content_Type="text/html; charset=windows-1252")
    feed = poll(follow(server.serve("/rss", rss(item(server))), full_text=True))
    server.serve("/rss", rss(item(server), title="Harbour Gazette") + "<!-- built a minute later -->")
    poll(feed)

    assert Article.objects.get().body == "\n\n".join(STORY)
    assert len(server.requests["/ferry"]) == 1


def test_no_page_is_fetched_without_the_option_or_for_a_full_item(server, follow, poll):
    poll(follow(server.serve("/short", rss(item(server)))))
    poll(follow(server.serve("/long", rss(item(server, summary=" ".join(STORY * 4)))), full_text=True))
    assert (Article.objects.count(), server.requests["/ferry"]) == (2, [])


def test_the_summary_is_kept_when_the_page_cannot_be_had(server, follow, poll):
    feed = poll(follow(server.serve("/rss", rss(item(server))), full_text=True))
    assert Article.objects.get().body == "The island ferry will cost more…"
    assert "404 Not Found" in feed.warning

    server.serve("/rss", rss(item(server, summary="The island ferry will cost less…")))
    poll(feed)
    assert Article.objects.get().body == "The island ferry will cost less…"


def test_a_summary_never_replaces_a_full_text(server, follow, poll):
    server.serve("/ferry", PAGE)
    feed = poll(follow(server.serve("/rss", rss(item(server))), full_text=True))
    server.serve("/ferry", status=503)
    server.serve("/rss", rss(item(server, summary="The island ferry will cost a fifth more…")))
    poll(feed)
    assert Article.objects.get().body == "\n\n".join(STORY)


def test_pages_that_one_poll_has_no_time_for_come_with_the_next(server, follow, poll, monkeypatch):
    monkeypatch.setattr(polling, "PAGES_SECONDS", 0)
    server.serve("/a", PAGE)
    server.serve("/b", PAGE)
    feed = poll(follow(server.serve("/rss", rss(item(server, "/a"), item(server, "/b")), ETag="1"), full_text=True))
    assert (feed.article_count, feed.is_polling, feed.etag) == (1, True, "")

    poll(feed)
    assert (feed.is_polling, feed.etag) == (False, "1")
    assert len(server.requests["/a"]) == len(server.requests["/b"]) == 1

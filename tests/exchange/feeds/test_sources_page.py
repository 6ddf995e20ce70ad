"""No worker runs here, so no address is ever fetched."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from newsdesk.exchange.feeds import following
from newsdesk.exchange.feeds.opml import read_opml
from newsdesk.exchange.models import Feed

OPML = """<?xml version="1.0" encoding="{}"?><opml><body><outline text="Folder">
<outline text="Café & Crème, l'été à Besançon" xmlUrl="https://cafe.example/rss?a=1&region=eu&amp;copy=2"/>
<outline text="Again" xmlUrl="http://CAFE.example/rss?a=1&region=eu&copy=2"/>
<outline text="Local" xmlUrl="file:///feed.xml"/>
</outline><outline title="Quay" text="ignored" xmlUrl="feed://quay.example/atom"/></body></opml>"""


@pytest.fixture
def site(client_of, admin):
    return client_of(admin)


def add(site, url, **fields):
    return site.post("/manage/sources/add/", {"url": url, "minutes": 15, "kind": "news"} | fields, follow=True)


def upload(site, content):
    return site.post("/manage/sources/import/", {"file": SimpleUploadedFile("feeds.opml", content)}, follow=True).text


def test_an_address_is_taken_as_people_type_it_and_only_once(site):
    add(site, " quay.example/rss ")
    assert "already one of your sources" in add(site, "http://Quay.example/rss/").text
    assert [feed.url for feed in Feed.objects.all()] == ["https://quay.example/rss"]


@pytest.mark.parametrize(
    ("url", "reason"),
    [("http://localhost/rss", "private address"), ("ftp://quay.example/", "not a web"), ("the quay", "not a web")],
)
def test_an_unusable_address_is_refused_in_the_form(site, url, reason):
    assert reason in add(site, url).text
    assert not Feed.objects.exists()


def test_the_list_hides_passwords_and_keeps_names_as_text(site):
    page = add(site, "https://desk:hunter2@wire.example/rss", name="<b>Wire</b>").text
    assert "&lt;b&gt;Wire" in page
    assert "<b>Wire" not in page
    assert "hunter2" not in page


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_opml_adds_each_usable_feed_once(site, encoding):
    page = upload(site, OPML.format(encoding).encode(encoding))

    assert list(Feed.objects.order_by("pk").values_list("name", "url")) == [
        ("Café & Crème, l'été à Besançon", "https://cafe.example/rss?a=1&region=eu&copy=2"),
        ("Quay", "https://quay.example/atom"),
    ]
    assert "Added 2 sources. 1 was here already." in page
    assert "Left out file:///feed.xml" in page
    assert "Added 0 sources" in upload(site, OPML.format(encoding).encode(encoding))


@pytest.mark.parametrize("content", [b"", b"title,body\na,b", b"<rss></rss>", bytes(range(256)) * 4])
def test_a_file_that_is_no_opml_is_named_as_such(site, content):
    assert "notice error" in upload(site, content)


def test_a_list_past_the_limit_adds_nothing(site, monkeypatch):
    monkeypatch.setattr(following, "MAX_FEEDS", 1)
    assert "which is the limit" in upload(site, OPML.format("utf-8").encode())
    assert not Feed.objects.exists()


def test_failing_sources_come_first_in_a_fixed_number_of_queries(site, desk, django_assert_max_num_queries):
    Feed.objects.bulk_create(Feed(desk=desk, url=f"https://{n}.example/", name=f"A{n}") for n in range(60))
    desk.feeds.create(url="https://z.example/", name="Zeta", problem="No answer.")
    with django_assert_max_num_queries(10):
        assert str(site.get("/manage/sources/").context["page"][0]) == "Zeta"
    assert len(site.get("/manage/sources/?q=a59").context["page"]) == 1


def test_real_feed_lists_are_read_in_full(shared):
    expected = map(json.loads, (shared / "formats/expected.jsonl").read_text().splitlines())
    counts = {line["file"]: line["feeds"] for line in expected if "feeds" in line}
    found = {name: read_opml(io.BytesIO((shared / "formats" / name).read_bytes())) for name in counts}
    assert {name: len(listed) for name, listed in found.items()} == counts != {}

import io

import feedparser
from django.test import Client

from newsdesk.api import atom
from newsdesk.exchange.readers import read_articles


def entries(answer):
    feed = feedparser.parse(io.BytesIO(answer.content))
    assert (feed.version, feed.bozo) == ("atom10", False)
    return feed.entries


def test_a_feed_lists_what_is_filed_under_a_category_or_its_children(api, new_article, file_under, categories):
    file_under(new_article("Oil", url="https://quay.example/?a=1&b=2", source="AFP"), categories.oil)
    file_under(new_article("Gas", url="javascript:void(0)"), categories.gas, categories.oil)
    file_under(new_article("Wind"), categories.wind)
    file_under(new_article("Not ours"), rejected=True)
    new_article("Waiting")

    answer = api.get(f"feeds/{categories.fuels.key}.atom")
    gas, oil = entries(answer)
    assert (oil.title, oil.link, oil.author) == ("Oil", "https://quay.example/?a=1&b=2", "AFP")
    assert [(tag.term, tag.label) for tag in gas.tags] == [("gas", "Fuels > Gas"), ("oil", "Fuels > Oil")]
    assert "javascript" not in answer.text


def test_text_stays_text(api, new_article, file_under, categories):
    title, body = "<CSN> & <b>co</b>", "<script>a()</script> &amp; ]]>\n\nSecond paragraph"
    file_under(new_article(title + "\uffff", body + "\x07"), categories.oil)
    [row] = read_articles(io.BytesIO(api.get("feeds/oil.atom").content))
    assert (row.article.title, row.article.body) == (title, body)


def test_the_withdrawal_of_an_old_article_replaces_its_entry(api, new_article, file_under, categories, monkeypatch):
    monkeypatch.setattr(atom, "ENTRIES", 1)
    file_under(new_article("Wrong", external_id="a-1"), categories.oil)
    [filed] = entries(api.get("feeds/oil.atom"))
    file_under(new_article("Newer"), categories.oil)
    new_article(external_id="a-1", withdrawn=True)

    [notice] = entries(api.get("feeds/oil.atom"))
    assert (notice.id, notice.title) == (filed.id, "Withdrawn")


def test_a_feed_that_has_not_changed_is_not_sent_again(api, new_article, file_under, categories):
    unchanged = {"If-None-Match": api.get("feeds/oil.atom")["ETag"]}
    assert api.client.get("/api/v1/feeds/oil.atom", headers=unchanged).status_code == 304
    file_under(new_article(), categories.oil)
    assert api.client.get("/api/v1/feeds/oil.atom", headers=unchanged).status_code == 200


def test_only_a_reader_token_works_in_an_address_and_only_for_feeds(api, api_of, editor, categories):
    reader = api_of(editor, "reader").secret
    feed = Client().get("/api/v1/feeds/oil.atom", {"token": reader})
    assert (feed.status_code, reader in feed.text) == (200, False)
    assert Client().get("/api/v1/feeds/oil.atom", {"token": api.secret}).status_code == 403
    assert Client().get("/api/v1/articles", {"token": reader}).status_code == 401

import gzip
import json

import pytest

from newsdesk.api import schemas
from newsdesk.articles.models import Article
from newsdesk.exchange import news
from newsdesk.review.models import Decision

TEXT = "The island ferry will cost a fifth more from May, the harbour board said on Monday. <CSN> rose."
FERRY = {"id": "a-1", "title": "Ferry fares rise", "body": TEXT}


def outcomes(answer):
    assert answer.status_code == 200, answer.text
    return [schemas.Receipt(**receipt).outcome for receipt in answer.json()]


@pytest.mark.postgres
def test_a_batch_waits_for_review_and_can_be_sent_again(api, monkeypatch):
    monkeypatch.setattr(news, "BATCH_SIZE", 2)
    batch = [FERRY, {"title": "No id"}, {"id": 7, "body_html": "<p>One</p><p>Two</p>"}]
    first, second = api.post("articles", batch), api.post("articles", batch)

    assert (outcomes(first), outcomes(second)) == (["added"] * 3, ["unchanged"] * 3)
    stored = list(Article.objects.waiting().order_by("pk"))
    assert [article.body for article in stored] == [TEXT, "", "One\n\nTwo"]
    assert [(r["id"], r["key"]) for r in second.json()] == [(a.external_id, a.key) for a in stored]


def test_an_article_can_be_corrected_and_withdrawn(api):
    api.post("articles", [FERRY])
    assert outcomes(api.post("articles", [FERRY | {"title": "Ferry fares to rise"}])) == ["revised"]
    assert outcomes(api.post("articles", [{"id": "a-1", "status": "withdrawn"}])) == ["withdrawn"]
    assert Article.objects.get().status == "withdrawn"


def test_one_token_cannot_touch_anothers_articles(api, api_of, editor):
    [receipt] = api.post("articles", [FERRY]).json()
    api_of(editor).post("articles", [{"id": "a-1", "key": receipt["key"], "status": "withdrawn"}])
    assert Article.objects.get(key=receipt["key"]).status == "waiting"


def test_categories_are_only_hints(api, categories):
    api.post("articles", [FERRY | {"categories": ["Fuels > Oil", "Unknown"], "status": "reviewed"}])
    article = Article.objects.get()
    assert (article.status, article.hints, Decision.objects.count()) == ("waiting", ["Fuels > Oil", "Unknown"], 0)


def test_one_bad_article_refuses_the_batch_and_is_named(api):
    answer = api.post("articles", [FERRY, {"id": "empty"}, {"title": "x", "published": "soon"}, 5])
    assert answer.status_code == 422
    assert [error["position"] for error in answer.json()["errors"]] == [2, 3, 4]
    assert "neither a title nor a body" in answer.json()["detail"]
    assert not Article.objects.exists()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (json.dumps(FERRY), ["added"]),
        (json.dumps([FERRY, {"title": "Second"}], indent=2), ["added", "added"]),
        (json.dumps(FERRY) + "\n" + json.dumps({"title": "Second"}), ["added", "added"]),
        (gzip.compress(json.dumps([FERRY]).encode()), ["added"]),
        ('[{"uri": "p", "type": "picture"}, {"uri": "t", "type": "text", "headline": "Wire"}]', ["skipped", "added"]),
        ("<nitf><body><body.head><hedline><hl1>Wire</hl1></hedline></body.head></body></nitf>", ["added"]),
        ("[]", []),
    ],
    ids=["object", "indented", "lines", "gzip", "ninjs", "nitf", "empty"],
)
def test_what_a_client_already_has_is_read(api, body, expected):
    # What curl says when it is not told otherwise.
    assert outcomes(api.post("articles", body, "application/x-www-form-urlencoded")) == expected


@pytest.mark.parametrize("path", ["articles", "suggest", "group"])
@pytest.mark.parametrize(
    "body",
    [b"", b"hello", b'[{"title": "cut', b"[" * 100_000, b"\xff\xfe\x00", b"null", b"\x1f\x8bxx", b'[{"title": ["a"]}]'],
    ids=range(8),
)
def test_a_malformed_body_gets_a_sentence(api, path, body):
    answer = api.client.generic("POST", f"/api/v1/{path}", body, "application/json")
    assert answer.status_code in (400, 422)
    assert isinstance(answer.json()["detail"], str)


def test_a_mistyped_address_gets_a_sentence(api):
    answer = api.post("articles/", [FERRY])
    assert (answer.status_code, "no such call" in answer.json()["detail"]) == (404, True)


def test_a_batch_may_be_larger_than_a_form_but_has_its_limits(api, monkeypatch, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 50
    monkeypatch.setattr(news, "MAX_BYTES", 1000)
    monkeypatch.setattr(news, "MAX_ITEMS", 2)
    assert outcomes(api.post("articles", [FERRY])) == ["added"]

    long = json.dumps([{"body": "x" * 1000}])
    for body in (long, gzip.compress(long.encode()), [{"title": "x"}] * 3):
        answer = api.post("articles", body)
        assert (answer.status_code, "the limit" in answer.text) == (413, True)
    assert api.post("group", [FERRY]).status_code == 413

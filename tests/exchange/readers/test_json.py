import json

import pytest

from newsdesk.exchange.readers import BadRow, Row, Skipped, UnreadableFile
from tests.exchange.readers.samples import JSON_FEED, NINJS, RECORD, articles, results


def article_from_record(record):
    (article,) = articles(json.dumps(record))
    return article


def test_plain_text_keeps_its_angle_brackets_and_declared_html_is_converted():
    assert article_from_record({"body": "Shares in <CSN> &amp; <b>"}).body == "Shares in <CSN> &amp; <b>"
    html = "<h2>A&amp;B</h2><script>x()</script><p>One<br>two\n <i>th</i>ree</p><ul><li>Four</ul>"
    assert article_from_record({"body_html": html}).body == "A&B\n\nOne\ntwo three\n\nFour"


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"id": "a"}, "neither a title nor a body"),
        ({"title": ["a"]}, "must be text"),
        ({"title": "\ud800"}, "not text"),
        ({"title": "a", "kind": "poem"}, "“poem”"),
        ({"title": "a", "categories": ["a > b > c"]}, "two levels"),
        ({"title": "a", "categories": "a > b, c > d"}, "not commas"),
        ({"title": "a", "embargoed_until": "later"}, "not a date"),
        ({"title": "a" * 2001}, "2,000 characters"),
        ("a", "JSON object"),
    ],
)
def test_a_bad_record_says_why(record, cause):
    (bad,) = results(json.dumps([record]))
    assert cause in bad.reason


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("document", [RECORD, [RECORD], {"total": 1, "articles": [RECORD]}])
def test_a_document_may_be_an_article_a_list_or_an_envelope(document, indent):
    assert articles(json.dumps(document, indent=indent).encode("utf-16")) == [article_from_record(RECORD)]


def test_a_broken_line_costs_only_itself():
    found = results(b'{"title": "cut\n\n{"title": "B"}\n[1]\n{"title": "caf\xe9"}\n{"title": "E"}')
    assert [(type(r), r.line) for r in found] == [(BadRow, 1), (Row, 3), (BadRow, 4), (BadRow, 5), (Row, 6)]


def test_a_broken_document_names_the_place():
    with pytest.raises(UnreadableFile, match="line 3"):
        results('[\n {"title": "A"},\n {"title": }\n]')


def test_ninjs_takes_the_main_headline_and_one_body_and_its_subjects_are_hints():
    (article,) = articles(json.dumps(NINJS))
    assert (article.title, article.body, article.wire_version) == ("Dam opens", "One.\n\nTwo.", 2)
    assert (article.hints, article.categories) == (("energy",), ())


def test_ninjs_notices_embargoes_and_pictures():
    items = [{"uri": "u", "pubstatus": "withheld"}, NINJS | {"embargoedUntil": "2030-01-01T00:00:00Z"}]
    notice, embargoed, picture = results(json.dumps([*items, NINJS | {"type": "picture"}]))
    assert (notice.article.withdrawn, embargoed.article.embargoed_until.year) == (True, 2030)
    assert picture == Skipped(3, "picture")


def test_json_feed():
    (article,) = articles(json.dumps(JSON_FEED), base_url="https://grid.example/feed")
    assert (article.external_id, article.title, article.body) == ("7", "Dam <b>", "One.")
    assert (article.url, article.source, article.hints) == ("https://grid.example/dam", "Grid Daily", ("hydro",))


def test_objects_may_follow_each_other_as_jq_writes_them():
    content = "\n".join(json.dumps(value, indent=2) for value in ({"title": "A"}, [{"title": "B"}], {"title": "C"}))
    assert [article.title for article in articles(content)] == ["A", "B", "C"]


@pytest.mark.parametrize("about", [{"guid": "u", "type": "text", "headline": "A"}, {"uri": "u", "title": "A"}])
def test_the_subjects_of_sparse_ninjs_never_become_labels(about):
    article = article_from_record(
        about | {"body_text": "B", "subject": [{"name": "oil"}], "copyrightholder": "c" * 300}
    )
    assert (article.external_id, article.categories, article.hints) == ("u", (), ("oil",))


def test_a_record_with_a_uri_keeps_its_text_and_labels():
    article = article_from_record({"uri": "u", "headline": "A", "content": "B", "category": "Oil"})
    assert (article.body, article.categories) == ("B", (("Oil",),))


@pytest.mark.parametrize("nothing", [False, "no", "FALSE", "NaT", None])
def test_no_embargo_may_be_spelled_out(nothing):
    assert article_from_record({"title": "A", "embargoed": nothing}).embargoed_until is None


def test_a_name_that_looks_like_a_path_or_a_blank_is_kept():
    article = article_from_record({"title": "A", "categories": ["People > Age >65", "Nat"]})
    assert article.categories == (("People", "Age >65"), ("Nat",))


@pytest.mark.parametrize(
    "record",
    [
        {"title": "A", "Embargo date": "2999-01-01"},
        NINJS | {"pubstatus": "embargoed"},
        NINJS | {"embargoed_until": "2999-01-01T00:00:00Z"},
    ],
)
def test_an_embargo_is_found_under_its_other_names(record):
    assert article_from_record(record).embargoed_until.year >= 2999


@pytest.mark.parametrize(
    "about", [{"status": "Cancelled"}, {"pubstatus": "canceled"}, {"pubstatus": "withheld", "body": "B"}]
)
def test_a_withdrawal_is_found_under_its_other_names(about):
    notice = article_from_record({"id": "a"} | about)
    assert (notice.external_id, notice.withdrawn) == ("a", True)

from datetime import timedelta

import pytest
from django.utils import timezone

from newsdesk.api import schemas
from newsdesk.exchange import embargoes
from newsdesk.review.decisions import undo
from newsdesk.taxonomy.adding import add_paths
from tests.stories import story_about


def titles(api, **query):
    return [article.title for article in schemas.ArticlePage(**api.get("articles", **query).json()).articles]


def changes(api, **query):
    return schemas.ChangePage(**api.get("changes", **query).json())


def test_an_article_comes_with_its_suggestions_and_its_decision(
    api, live_model, work, new_article, file_under, categories
):
    article = new_article(*story_about("oil"))
    work()
    file_under(article, categories.gas, categories.markets)

    read = schemas.Article(**api.get(f"articles/{article.key}").json())
    assert (read.status, read.category_codes, read.article_version) == ("reviewed", ["gas", "markets"], 2)
    assert read.suggestions[0].category == "Fuels > Oil"


@pytest.mark.postgres
def test_articles_are_filtered(api, new_article, file_under, categories):
    file_under(new_article("Oil", external_id="a-1"), categories.oil, categories.gas)
    file_under(new_article("Wind", url="https://quay.example/wind"), categories.wind)
    new_article("Waiting")

    assert titles(api) == ["Oil", "Wind", "Waiting"]
    assert titles(api, status="waiting") == ["Waiting"]
    assert titles(api, category="fuels") == titles(api, category="fuels>OIL") == titles(api, id="a-1") == ["Oil"]
    assert titles(api, url="https://quay.example/wind") == ["Wind"]
    for query in ({"category": "Sport"}, {"status": "new"}, {"limit": 0}, {"cursor": 2**70}, {"id": "\0"}):
        assert api.get("articles", **query).status_code == 422, query
    assert api.get("articles/%00").status_code == 422


def test_a_page_takes_the_same_queries_however_long_it_is(api, new_article, django_assert_max_num_queries):
    for _ in range(25):
        new_article()
    with django_assert_max_num_queries(13):
        first = api.get("articles", limit=20).json()
    second = api.get("articles", cursor=first["cursor"]).json()
    assert [(len(page["articles"]), page["more"]) for page in (first, second)] == [(20, True), (5, False)]


@pytest.mark.postgres
def test_the_cursor_gives_each_change_once_and_in_order(api, desk, new_article, file_under, categories):
    undo(desk, [file_under(new_article(), categories.oil).pk], None)
    add_paths(desk, [["Sport"]])

    first = changes(api, limit=3)
    second = changes(api, cursor=first.cursor)
    assert [change.type for change in first.changes] == ["article.received", "decision.made", "decision.undone"]
    assert [(change.type, change.category_codes) for change in second.changes] == [("category.changed", ["sport"])]
    assert (first.more, second.more) == (True, False)
    assert changes(api, cursor=second.cursor).model_dump() == {"changes": [], "cursor": second.cursor, "more": False}


def test_a_withdrawn_article_is_a_notice_everywhere(api, live_model, work, new_article, file_under, categories):
    article = new_article(*story_about("oil"), external_id="a-1", hints=("crude",))
    work()
    file_under(article, categories.oil)
    new_article(external_id="a-1", withdrawn=True)

    for path in ("articles", f"articles/{article.key}", "changes", "feeds/oil.atom"):
        answer = api.get(path).text
        assert ("withdrawn" in answer, "crude" in answer) == (True, False), path
    assert titles(api, category="oil") == []


def test_an_embargoed_article_is_read_only_by_an_admin_who_asks(
    api, api_of, admin, new_article, file_under, categories
):
    article = new_article("Budget leak", embargoed_until=timezone.now() + timedelta(hours=1))
    file_under(article, categories.oil)
    admins = api_of(admin, "admin")

    for path in ("articles", f"articles/{article.key}", "changes", "feeds/oil.atom"):
        for caller in (api, admins):
            assert not any(secret in caller.get(path).text for secret in ("Budget", article.key)), path
        assert api.get(path, include_embargoed=True).status_code == 403
        assert "Budget leak" in admins.get(path, include_embargoed=True).text
    assert api.post(f"articles/{article.key}/decision", {"categories": ["oil"]}).status_code == 404


def test_a_cursor_that_passed_an_embargoed_article_gets_it_at_its_release(api, desk):
    api.post("articles", [{"title": "Budget", "embargoed_until": "2999-01-01T00:00:00Z"}])
    embargoes.announce_releases()
    before = changes(api)
    desk.articles.update(embargoed_until=timezone.now())
    embargoes.announce_releases()

    [release] = changes(api, cursor=before.cursor).changes
    assert (before.changes, release.type, release.article.title) == ([], "article.released", "Budget")


def test_categories_come_with_codes_merges_and_feeds(api, categories):
    categories.oil.merged_into = categories.gas
    categories.oil.save()
    listed = {one["code"]: schemas.Category(**one) for one in api.get("categories").json()}

    assert list(listed)[:3] == ["fuels", "oil", "gas"]
    assert (listed["gas"].parent, listed["gas"].merged_into, listed["oil"].merged_into) == ("fuels", None, "gas")
    assert "Fuels &gt; Gas" in api.client.get(listed["oil"].feed).text


def test_a_correction_that_does_not_mention_the_embargo_leaves_it_standing(api):
    story = {"id": "b", "title": "Budget", "body": "Fuel duty rises by 3 cents in the spring."}
    api.post("articles", [story | {"version": 1, "embargoed_until": "2999-01-01T00:00:00Z"}])
    api.post("articles", [story | {"version": 2, "title": "Budget raises duty"}])
    assert api.get("articles").json()["articles"] == []
    api.post("articles", [story | {"version": 3, "embargoed_until": None}])
    assert [article["id"] for article in api.get("articles").json()["articles"]] == ["b"]

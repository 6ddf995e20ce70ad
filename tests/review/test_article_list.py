from datetime import UTC, datetime

import pytest

from newsdesk.articles.models import Article
from newsdesk.review import listing
from newsdesk.review.models import Decision, Method, SpotCheck
from newsdesk.review.rows import Row
from tests.review.tabs import state_of


@pytest.mark.postgres
def test_each_filter_narrows_the_list(tab_of, desk, editor, categories, suggested, file_under):
    desk.time_zone = "Europe/Berlin"
    desk.save()
    oil = suggested("oil", title="oil", source="AFP", published=datetime(2026, 3, 1, 23, 30, tzinfo=UTC))
    wind = suggested("wind", title="wind", kind="event", published=datetime(2026, 3, 1, 12, tzinfo=UTC))
    refiled = suggested("wind", title="refiled", published=datetime(2026, 3, 3, tzinfo=UTC))
    file_under(refiled, categories.gas)
    for article, certainty in [(oil, 0.9), (wind, 0.6), (refiled, 0.1)]:
        Article.objects.filter(pk=article.pk).update(certainty=certainty)

    expected = {
        "": "refiled oil wind",
        "status=waiting": "oil wind",
        f"source={oil.source_id}": "oil",
        "kind=event": "wind",
        f"category={categories.fuels.key}": "refiled oil",
        f"category={categories.wind.key}": "wind",
        f"category={categories.fuels.key}&status=reviewed": "refiled",
        f"category={categories.fuels.key}&status=waiting": "oil",
        "since=2026-03-02&until=2026-03-02": "oil",
        "since=0001-01-01&until=9999-12-31&order=oldest": "wind oil refiled",
        "confidence=high": "oil",
        "confidence=medium": "wind",
        "confidence=low": "refiled",
    }
    assert {query: " ".join(tab_of(editor, f"/articles/?{query}").titles) for query in expected} == expected


@pytest.mark.parametrize(
    "query", ["status=done", "source=AFP", f"source={10**30}", "since=1/2/2026", "category=gone", "order=%00"]
)
def test_a_filter_that_cannot_be_read_is_refused(query, tab_of, editor):
    assert tab_of(editor, f"/articles/?{query}").response.status_code == 422


def test_the_list_holds_only_this_desks_articles(tab_of, editor, other_desk, new_article):
    new_article("ours"), new_article("theirs", desk=other_desk)
    assert tab_of(editor, "/articles/").titles == ["ours"]


def selection(tab):
    return tab.page.xpath("//input[@name='article']/@value")


def test_many_are_confirmed_at_once_and_undone_at_once(tab_of, editor, suggested):
    oil, wind = suggested("oil"), suggested("wind")
    tab = tab_of(editor, "/articles/")
    tab.press("Confirm suggestions", article=selection(tab))
    assert [state_of(oil), state_of(wind)] == [("reviewed", ["Oil"]), ("reviewed", ["Wind"])]
    assert set(Decision.objects.values_list("method", flat=True)) == {Method.BULK}
    assert "Confirmed 2 articles" in tab.text

    tab.press("Undo")
    assert state_of(oil) == state_of(wind) == ("waiting", [])


def test_many_are_rejected_at_once(tab_of, editor, new_article):
    article, tab = new_article(), tab_of(editor, "/articles/")
    tab.press("Not for us", article=selection(tab))
    assert state_of(article) == ("rejected", [])


def test_confirming_many_leaves_alone_those_that_need_a_look(
    tab_of, desk, editor, second_editor, categories, suggested, new_article, file_under
):
    fine, decided, held, checked = (suggested(beat) for beat in ("oil", "gas", "wind", "solar"))
    new_article("no suggestions")
    tab = tab_of(editor, "/articles/")
    file_under(decided, categories.markets, user=second_editor)
    tab_of(second_editor, held)
    SpotCheck.objects.create(article=checked, desk=desk)

    (notice,) = tab.press("Confirm suggestions", article=selection(tab)).texts("//*[@class='notice warning']")
    for part in ("Left 4 articles alone", "already reviewed", "with a colleague", "spot check", "no category"):
        assert part in notice
    assert [decision.article for decision in editor.decisions.all()] == [fine]


def test_a_selection_cannot_reach_another_desk(client_of, editor, other_desk, new_article):
    theirs = new_article(desk=other_desk)
    token = Row(theirs, "", [], None, False, False, None).token
    client_of(editor).post("/articles/decide/", {"article": [token, f"{10**30}:1:0"], "reject": ""})
    assert state_of(theirs) == ("waiting", [])


def test_deciding_many_leads_back_to_the_same_page_of_the_list(tab_of, editor, new_article, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 1)
    new_article("older"), new_article("newer")
    tab = tab_of(editor, "/articles/?page=2")
    assert tab.press("Not for us", article=selection(tab)).titles == ["older"]


def test_an_article_whose_text_changed_after_it_was_listed_is_left_alone(tab_of, editor, new_article):
    article, tab = new_article(), tab_of(editor, "/articles/")
    tab_of(editor, article).press("Tidy").press("Save the text", title="Another title")
    assert "changed after the list was shown" in tab.press("Not for us", article=selection(tab)).text


@pytest.mark.postgres
def test_a_large_archive_is_counted_only_so_far_and_every_page_can_be_reached(
    editor, client_of, categories, new_article, file_under, monkeypatch
):
    for name, value in {"PAGE_SIZE": 2, "COUNTED": 4, "FETCHED_WHOLE": 1}.items():
        monkeypatch.setattr(listing, name, value)
    filed = [file_under(new_article(), categories.oil).article_id for _ in range(7)]
    for _ in range(5):
        new_article()

    pages = [client_of(editor).get("/articles/", {"status": "reviewed", "page": n}) for n in (1, 2, 3, 4)]

    assert [str(tab.count) for tab in pages[0].context["tabs"]] == ["9+", "5", "4+"]
    assert "Page 1 of 2+" in pages[0].text
    assert [page.context["page"].has_next() for page in pages] == [True, True, True, False]
    assert [pk for page in pages for pk in page.context["page"]] == filed[::-1]

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from newsdesk.articles.models import Article
from newsdesk.core.models import Role
from newsdesk.review import claims, deferring
from newsdesk.review.models import Decision, Deferral
from tests.conftest import member
from tests.review.tabs import state_of

pytestmark = pytest.mark.postgres


def day(number):
    return datetime(2026, 3, number, 12, tzinfo=UTC)


def pulse(client, article=None, **page):
    known = {"article": article.pk, "version": article.version} if article else {}
    return client.post("/review/pulse/", known | page).json()


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("", "urgent new mid old"),
        ("oldest", "urgent old mid new"),
        ("least-certain", "urgent mid old new"),
    ],
)
def test_urgent_articles_come_first_in_every_order(order, expected, tab_of, editor, new_article):
    for title, number, certainty in [("old", 1, 0.7), ("urgent", 2, 0.9), ("mid", 3, 0.2), ("new", 4, None)]:
        article = new_article(title, published=day(number), urgent=title == "urgent")
        Article.objects.filter(pk=article.pk).update(certainty=certainty)
    tab = tab_of(editor, f"/review/?order={order}")
    assert [tab.heading, *(tab.press("Skip").heading for _ in range(3))] == expected.split()


def test_filters_stay_on_as_the_editor_moves_through_the_queue(tab_of, editor, new_article):
    for title, kind in [("first", "event"), ("other", "news"), ("second", "event")]:
        new_article(title, kind=kind)
    tab = tab_of(editor, "/review/?kind=event&order=oldest")
    assert [tab.heading, tab.press("Not for us").heading] == ["first", "second"]
    assert "Review the 1 outside your filters" in tab.press("Not for us").text


def test_each_editor_gets_a_different_article_until_a_claim_expires(tab_of, editor, second_editor, admin, new_article):
    new_article("older"), new_article("newer")
    assert [tab_of(user).heading for user in (editor, second_editor, editor)] == ["newer", "older", "newer"]
    assert "2 are with colleagues" in tab_of(admin).text

    Article.objects.update(claimed_until=timezone.now())
    assert tab_of(admin).heading == "newer"


def test_opening_a_colleagues_article_says_so_and_leaves_their_claim(tab_of, editor, second_editor, new_article):
    article = new_article()
    tab_of(editor)
    assert "editor has this article open" in tab_of(second_editor, article).text
    assert Article.objects.get().claimed_by == editor


def test_an_article_that_is_only_loaded_ahead_goes_to_an_editor_who_has_none(
    tab_of, client_of, editor, second_editor, new_article
):
    ahead, on_screen = new_article("ahead"), new_article("on screen")
    assert "ahead" in pulse(client_of(editor), on_screen)["ahead"]
    assert tab_of(second_editor).heading == "ahead"

    tab_of(editor, on_screen).press("Not for us")
    assert "Nothing to review" in pulse(client_of(editor), ahead, moved=True)["sheet"]


@pytest.mark.parametrize("idle", [False, True])
def test_an_open_page_renews_its_claim_unless_it_is_idle(idle, tab_of, client_of, editor, new_article):
    article = new_article()
    tab_of(editor)
    Article.objects.update(claimed_until=timezone.now() + timedelta(seconds=10))
    pulse(client_of(editor), article, idle=idle)
    assert (Article.objects.get().claimed_until > timezone.now() + claims.CLAIM / 2) is not idle


def test_a_page_can_neither_claim_nor_read_another_desks_article(client_of, editor, other_desk, new_article):
    theirs = new_article("Confidential", desk=other_desk)
    assert "Confidential" not in str(pulse(client_of(editor), theirs))
    assert Article.objects.get().claimed_by is None


def test_a_colleagues_decision_is_announced_and_not_slipped_in(
    client_of, editor, second_editor, categories, new_article, file_under
):
    seen = new_article()
    file_under(Article.objects.get(), categories.oil, user=second_editor)
    answer = pulse(client_of(editor), seen)
    assert "This article has just changed" in answer["bar"]
    assert "sheet" not in answer


def test_a_skipped_article_goes_to_others_and_can_be_brought_back(tab_of, editor, second_editor, new_article):
    new_article("hard")
    tab = tab_of(editor).press("Skip")
    assert tab.heading == "Nothing to review"
    assert tab_of(second_editor).press("Skip").heading == "Nothing to review"
    assert tab.press("Bring back the 1").heading == "hard"


def test_a_passed_article_goes_first_to_that_colleague_alone(tab_of, editor, second_editor, admin, new_article):
    passed = new_article("passed", published=day(1))
    tab = tab_of(editor).press("Pass on").press("Pass it on", colleague=second_editor.pk, note="Your beat?")
    assert tab.heading == tab_of(admin).heading == "Nothing to review"

    new_article("newer", kind="event")
    theirs = tab_of(second_editor, "/review/?kind=event")
    assert theirs.heading == passed.title
    assert "editor passed this to you. Your beat?" in theirs.text


def test_a_passed_article_that_the_colleague_skips_is_everyones(tab_of, editor, second_editor, admin, new_article):
    new_article("passed")
    tab_of(editor).press("Pass on").press("Pass it on", colleague=second_editor.pk)
    assert tab_of(second_editor).press("Skip").heading == "Nothing to review"
    assert tab_of(admin).heading == "passed"


def test_a_pass_runs_out(tab_of, editor, second_editor, admin, new_article):
    new_article("passed")
    tab_of(editor).press("Pass on").press("Pass it on", colleague=second_editor.pk)
    Deferral.objects.update(created=F("created") - deferring.LASTS)
    assert tab_of(admin).heading == "passed"


def test_an_article_cannot_be_passed_off_the_desk(tab_of, editor, second_editor, outsider, new_article):
    new_article()
    assert tab_of(editor).press("Pass on").press("Pass it on", colleague=outsider.pk).response.status_code == 422
    assert not Deferral.objects.exists()


def test_undo_walks_back_through_decisions_skips_and_passes(tab_of, editor, second_editor, categories, new_article):
    articles = [new_article(title) for title in ("passed", "skipped", "filed")]
    tab = tab_of(editor).confirm(categories.gas).press("Skip").press("Pass on").press("Pass it on")

    assert [tab.press("Undo").heading for _ in articles] == ["passed", "skipped", "filed"]
    assert tab.ticked == ["Gas"]
    assert state_of(articles[2]) == ("waiting", [])
    assert not Deferral.objects.exists()


def test_undo_leaves_a_colleagues_decision_alone(tab_of, editor, second_editor, categories, new_article, file_under):
    article, tab = new_article(), tab_of(editor).confirm(categories.oil)
    own = tab.fields("Undo")
    theirs = tab.fields("Undo", decision=file_under(article, categories.wind, user=second_editor).pk)
    assert [tab.send(*form).response.status_code for form in (own, theirs)] == [422, 422]
    assert state_of(article) == ("reviewed", ["Wind"])


@pytest.fixture
def all_at_once(transactional_db, desk):
    """Has 20 editors do something at the same moment, each on a connection of their own."""
    editors = [member(desk, f"editor-{number}", Role.EDITOR) for number in range(20)]
    start = threading.Barrier(len(editors), timeout=60)

    def run(prepare, act):
        def work(prepared):
            try:
                start.wait()
                return act(prepared)
            finally:
                connection.close()

        with ThreadPoolExecutor(len(editors)) as pool:
            return list(pool.map(work, [prepare(editor) for editor in editors]))

    return run


def test_twenty_editors_empty_a_queue_without_meeting(all_at_once, client_of, categories, new_article):
    articles = [new_article() for _ in range(50)]

    def review(client):
        answers = []
        while (given := client.get("/review/")).status_code == 302:
            form = {"action": "confirm", "version": 1, "in_queue": 1, "category": categories.oil.key}
            answers.append((given.url, client.post(given.url, form).status_code))
        return answers

    answers = [answer for own in all_at_once(client_of, review) for answer in own]
    assert sorted(answers) == sorted((f"/review/{article.pk}/", 302) for article in articles)
    assert Decision.objects.count() == len(articles)


@pytest.mark.parametrize(("same_person", "refused"), [(False, 19), (True, 0)])
def test_twenty_saves_of_one_article_store_one_decision(
    same_person, refused, all_at_once, client_of, editor, categories, new_article
):
    article = new_article()
    form = {"action": "confirm", "version": 1, "in_queue": 1, "category": categories.oil.key}
    statuses = all_at_once(
        lambda user: client_of(editor if same_person else user),
        lambda client: client.post(f"/review/{article.pk}/", form).status_code,
    )
    assert sorted(statuses) == [302] * (20 - refused) + [409] * refused
    assert article.decisions.count() == 1

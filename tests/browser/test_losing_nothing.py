"""The review page when saving goes wrong."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction
from playwright.sync_api import expect

from newsdesk.articles.pending import request_suggestions
from newsdesk.review.models import Decision
from newsdesk.suggesting.worker import suggest_next_batch
from tests.browser.reviewing import heading, press, ticked, when_saved, with_next_loaded
from tests.review.tabs import state_of

AN_ARTICLE = re.compile(r"/review/\d+/$")


@pytest.fixture
def articles(page_of, suggested):
    """In the order of the queue."""
    return [suggested("gas"), suggested("wind"), suggested("oil")][::-1]


@pytest.fixture
def page(page_of, editor, articles):
    """On the first article, with Power added to the suggested Oil."""
    page = with_next_loaded(page_of(editor, "/review/"))
    press(page, "/", *"power", "Enter")
    expect(ticked(page)).to_have_text(["Oil", "Power"])
    return page


def test_a_failed_save_brings_the_article_back_and_drops_later_presses(page, articles, accessibility_faults):
    held = []
    page.route(AN_ARTICLE, lambda route: held.append(route))
    press(page, "Enter")
    expect(heading(page)).to_have_text(articles[1].title)
    press(page, "Enter")
    (first,) = held
    first.abort()

    expect(page.get_by_role("alertdialog", name="That was not saved")).to_be_visible()
    expect(page.locator("#sheet h1")).to_have_text(articles[0].title)
    expect(ticked(page)).to_have_text(["Oil", "Power"])
    assert accessibility_faults(page) == []
    assert not Decision.objects.exists()

    page.unroute(AN_ARTICLE)
    press(page, "Enter")
    when_saved(page, "Filed")
    assert [state_of(article) for article in articles[:2]] == [("reviewed", ["Oil", "Power"]), ("waiting", [])]


def test_trying_again_after_a_lost_answer_stores_one_decision(page, articles):
    page.route(AN_ARTICLE, lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Enter")
    page.get_by_role("button", name="Try again").click()
    expect(heading(page)).to_have_text(articles[1].title)
    when_saved(page, "Filed")
    assert Decision.objects.count() == 1


def test_choices_and_typing_survive_an_expired_sign_in(page, articles):
    press(page, "e")
    page.get_by_label("Title").fill("A better title")
    Session.objects.all().delete()
    page.get_by_role("button", name="Confirm").click()
    page.get_by_role("button", name="Sign in again").click()
    page.get_by_label("Username").fill("editor")
    page.get_by_label("Password").fill("correct horse")
    page.get_by_role("button", name="Sign in").click()

    expect(page.get_by_label("Title")).to_have_value("A better title")
    page.get_by_role("button", name="Confirm").click()
    when_saved(page, "A better title")
    assert state_of(articles[0]) == ("reviewed", ["Oil", "Power"])


def test_a_colleagues_decision_is_shown_and_enter_keeps_it(page, articles, second_editor, categories, file_under):
    file_under(articles[0], categories.markets, user=second_editor)
    press(page, "Enter")
    expect(page.get_by_role("alertdialog", name="second-editor has already decided")).to_contain_text("Markets")
    press(page, "Enter")
    expect(heading(page)).to_have_text(articles[1].title)
    assert state_of(articles[0]) == ("reviewed", ["Markets"])


def test_new_suggestions_do_not_change_the_ticks_under_an_editors_eyes(page_of, editor, articles, categories):
    page = with_next_loaded(page_of(editor, "/review/"))
    expect(ticked(page)).to_have_text(["Oil"])
    with transaction.atomic():
        articles[0].suggestion_sets.all().delete()
        request_suggestions([articles[0].pk])
        (anew,) = suggest_next_batch()
        anew.suggestions.update(category=categories.power)
    page.dispatch_event("body", "visibilitychange", {"bubbles": True})

    expect(page.locator("#options .name").first).to_have_text("Power")
    expect(ticked(page)).to_have_text(["Oil"])


def test_a_revision_says_that_it_is_unsaved_and_leaves_no_trace_once_undone(
    page_of, editor, articles, categories, file_under
):
    file_under(articles[0], categories.oil)
    page = page_of(editor, f"/review/{articles[0].pk}/")
    warning = page.get_by_text("Your changes are not saved yet")
    expect(warning).to_be_hidden()
    press(page, "/", *"markets", "Enter")
    expect(warning).to_be_visible()

    press(page, "Enter")
    when_saved(page, "Oil, Markets")
    expect(warning).to_be_hidden()
    press(page, "u")
    expect(page.get_by_text("Your decision was undone")).to_be_visible()
    page.wait_for_load_state()
    expect(ticked(page)).to_have_text(["Oil"])


def test_a_held_key_and_a_double_click_each_decide_one_article(page, articles):
    page.wait_for_timeout(250)
    for _ in range(4):
        page.keyboard.down("Enter")
        page.wait_for_timeout(100)
    page.keyboard.up("Enter")
    when_saved(page, articles[0].title)
    page.get_by_role("button", name="Confirm").dblclick(delay=40)
    when_saved(page, articles[1].title)
    expect(heading(page)).to_have_text(articles[2].title)
    assert Decision.objects.count() == 2

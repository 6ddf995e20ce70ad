"""The review page by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from newsdesk.suggesting.models import Suggestion
from newsdesk.taxonomy.adding import add_paths
from tests.browser.reviewing import heading, press, ticked, when_saved
from tests.review.tabs import state_of
from tests.stories import story_about


def test_accepting_dropping_adding_and_choosing_the_primary(page_of, desk, editor, suggested):
    later, first = suggested("wind"), suggested("oil")
    add_paths(desk, [("Énergie", "Électricité Øresund"), *(("Sport", f"Electric race {n}") for n in range(1500))])
    page = page_of(editor, "/review/")
    expect(ticked(page)).to_have_text(["Oil"])

    press(page, "1", "/")
    page.keyboard.type("oresund electricite")
    press(page, "Enter", "/")
    page.keyboard.type("GAS")
    press(page, "Enter")
    expect(ticked(page)).to_have_text(["Électricité Øresund", "Gas"])
    press(page, "p", "Enter")
    expect(heading(page)).to_have_text(later.title)
    expect(page).to_have_url(re.compile(f"/review/{later.pk}/$"))

    press(page, "Enter")
    expect(heading(page)).to_have_text("Nothing to review")
    assert state_of(first) == ("reviewed", ["Gas", "Électricité Øresund"])
    assert state_of(later) == ("reviewed", ["Wind"])


def test_focus_highlights_and_explanations_keep_the_choices(page_of, editor, suggested, accessibility_faults):
    suggested("oil")
    page = page_of(editor, "/review/")
    expect(page.locator("mark.in-rule").first).to_have_text("crude")
    press(page, "j")
    expect(page.locator("mark.in-rule", has_text="crude")).to_have_count(0)

    press(page, "2", "k", "w")
    expect(page.get_by_role("dialog", name="Why Oil?")).to_contain_text("This article")
    assert accessibility_faults(page) == []
    press(page, "Escape", "/")
    page.keyboard.type("power")
    press(page, "Shift+Enter")
    expect(page.get_by_role("dialog", name="Why not Power?")).to_be_visible()
    press(page, "Escape")
    expect(ticked(page)).to_have_count(2)


def test_skipping_rejecting_and_undoing(page_of, editor, suggested):
    third, second, first = suggested("oil"), suggested("gas"), suggested("wind")
    page = page_of(editor, "/review/")
    press(page, "s")
    expect(heading(page)).to_have_text(second.title)
    press(page, "x")
    expect(heading(page)).to_have_text(third.title)
    when_saved(page, "Rejected")
    assert state_of(second) == ("rejected", [])

    for article in (second, first):
        press(page, "u")
        expect(heading(page)).to_have_text(article.title)
        page.wait_for_load_state()
    assert state_of(second) == ("waiting", [])


def test_no_category_asks_first(page_of, editor, categories, new_article):
    article, page = new_article(), page_of(editor, "/review/")
    question = page.get_by_role("dialog", name="File it under no category?")
    press(page, "Enter")
    expect(question).to_be_visible()
    press(page, "Escape", "Enter")
    expect(question).to_be_visible()
    assert state_of(article) == ("waiting", [])

    press(page, "Enter")
    expect(heading(page)).to_have_text("Nothing to review")
    assert state_of(article) == ("reviewed", [])


def test_the_question_about_no_category_offers_the_best_guess(page_of, editor, suggested):
    article = suggested("oil")
    Suggestion.objects.update(best_guess=True)
    page = page_of(editor, "/review/")
    press(page, "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Tick the best guess, Oil")
    press(page, "1", "Enter")
    expect(heading(page)).to_have_text("Nothing to review")
    assert state_of(article) == ("reviewed", ["Oil"])


def test_the_finder_browses_the_tree_and_a_second_enter_confirms_at_once(page_of, desk, editor, new_article):
    add_paths(desk, [("Sport", f"Race {number}") for number in range(30)])
    article, page = new_article(), page_of(editor, "/review/")
    press(page, "/")
    expect(page.locator("#found li")).to_have_count(31)
    press(page, "ArrowUp")
    expect(page.get_by_role("option", name="Race 29 Sport")).to_be_in_viewport()
    page.keyboard.type("\n\n")
    expect(heading(page)).to_have_text("Nothing to review")
    assert state_of(article) == ("reviewed", ["Race 29"])


def test_keys_count_by_their_place_on_french_and_russian_layouts(page_of, editor, suggested):
    suggested("oil")
    page = page_of(editor, "/review/")
    page.dispatch_event("#reading", "keydown", {"key": "&", "code": "Digit1"})
    expect(ticked(page)).to_have_count(0)
    page.dispatch_event("#reading", "keydown", {"key": "ы", "code": "KeyS"})
    when_saved(page, "Skipped")


def test_undo_takes_back_the_later_of_two_skips_with_one_title(page_of, editor, new_article):
    second, _ = new_article("Market report", "Shares fell."), new_article("Market report", "Bonds were steady.")
    page = page_of(editor, "/review/")
    press(page, "s")
    when_saved(page, "Skipped")
    expect(page.locator(".text")).to_have_text("Shares fell.")
    press(page, "s")
    expect(heading(page)).to_have_text("Nothing to review")
    press(page, "u", "u")
    expect(page).to_have_url(re.compile(f"/review/{second.pk}/$"))


def test_the_list_is_worked_by_keyboard(page_of, editor, suggested):
    oil, gas, wind = suggested("oil"), suggested("gas"), suggested("wind")
    page = page_of(editor, "/articles/?status=waiting")
    press(page, "j", "Space", "j", "j", "j", "Space", "k", "Enter")
    when_saved(page, "Confirmed 2 articles")
    assert [state_of(article)[0] for article in (oil, gas, wind)] == ["reviewed", "waiting", "reviewed"]

    page.wait_for_load_state()
    press(page, "j", "o")
    expect(heading(page)).to_have_text(gas.title)


def test_tidying_then_passing_with_a_note(page_of, editor, second_editor, suggested):
    suggested("oil")
    page = page_of(editor, "/review/")
    press(page, "e")
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("Six tankers / 1 sunk?")
    press(page, "Control+Enter")
    expect(heading(page)).to_have_text("Six tankers / 1 sunk?")

    press(page, "c")
    page.get_by_label("Note").fill("Yours, I think")
    press(page, "Enter")
    expect(heading(page)).to_have_text("Nothing to review")
    expect(page_of(second_editor, "/review/").locator(".note")).to_have_text("Yours, I think")


def test_one_key_files_a_duplicate_like_the_story_just_decided(page_of, editor, categories, new_article):
    body = " ".join(story_about("oil", "gas", "wind", number=n)[1] for n in range(3))
    earlier, _ = new_article("Earlier", body, hints=("Markets",)), new_article("Later", body, hints=("Solar",))
    page = page_of(editor, "/review/")
    page.get_by_role("button", name="+ Solar").click()
    press(page, "Enter")
    expect(page.locator(".twin")).to_contain_text("filed under Solar")
    press(page, "d")
    expect(heading(page)).to_have_text("Nothing to review")
    assert state_of(earlier) == ("reviewed", ["Solar"])


def test_an_arrival_and_then_its_suggestions_appear_without_a_reload(page_of, editor, live_model, new_article, work):
    page = page_of(editor, "/review/")
    expect(heading(page)).to_have_text("No articles yet")
    new_article(*story_about("solar"))
    expect(page.get_by_text("Suggestions are on their way")).to_be_visible()
    work()
    expect(ticked(page)).to_have_text(["Solar"])


def test_the_queue_is_filtered_by_keyboard(page_of, editor, new_article):
    new_article("From the agency", source="AFP"), new_article("From elsewhere")
    page = page_of(editor, "/review/")
    press(page, "f", "ArrowDown", "Enter")
    expect(heading(page)).to_have_text("From the agency")


def test_the_list_confirms_many_undoes_them_and_shows_arrivals(page_of, editor, suggested, accessibility_faults):
    articles = [suggested("oil"), suggested("gas"), suggested("wind")]
    page = page_of(editor, "/articles/?status=waiting")
    page.locator("[name=article]").first.click()
    page.locator("[name=article]").last.click(modifiers=["Shift"])
    assert accessibility_faults(page) == []
    page.get_by_role("button", name="Confirm suggestions").click()
    when_saved(page, "Confirmed 3 articles")
    assert state_of(articles[1]) == ("reviewed", ["Gas"])

    page.clock.install()
    page.wait_for_load_state()
    press(page, "u")
    expect(page.locator(".article-row")).to_have_count(3)
    page.wait_for_load_state()
    suggested("solar")
    page.clock.run_for(10_000)
    expect(page.locator(".article-row")).to_have_count(4)


def test_the_forms_work_without_scripts(page_of, editor, suggested):
    article = suggested("oil")
    page = page_of(editor, "/review/", java_script_enabled=False)
    page.get_by_role("button", name="Add a category").click()
    page.get_by_role("dialog").get_by_role("combobox").select_option(label="Power")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("Make Power primary").check()
    page.get_by_role("button", name="Confirm").click()
    expect(heading(page)).to_have_text("Nothing to review")
    assert state_of(article) == ("reviewed", ["Power", "Oil"])


@pytest.mark.parametrize(("scheme", "width"), [("light", 1360), ("dark", 360)])
def test_the_page_is_accessible_and_fits(scheme, width, page_of, editor, suggested, accessibility_faults):
    suggested("oil", "wind", title="Long" * 80, urgent=True, source="AFP", hints=("Gas", "Vienna"))
    page = page_of(editor, "/review/", color_scheme=scheme, viewport={"width": width, "height": 740})
    press(page, "3")
    assert accessibility_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == width
    expect(page.get_by_role("button", name="Confirm")).to_be_in_viewport()

    press(page, "/")
    expect(page.get_by_role("option", name="Markets").last).to_be_visible()
    assert accessibility_faults(page) == []
    press(page, "Escape", "?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()

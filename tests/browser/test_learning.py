import pytest
from playwright.sync_api import expect

from newsdesk.articles.models import Article
from newsdesk.learning import plans
from newsdesk.learning.models import Frequency
from newsdesk.learning.training import train_version
from newsdesk.review.decisions import Verdict, decide
from tests.learning.archives import file_about, file_beats, receive_about
from tests.stories import BEATS


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_an_admin_schedules_trains_cancels_and_rolls_back(page_of, desk, categories, admin, work, accessibility_faults):
    file_beats(desk, categories)
    page = page_of(admin, "/manage/models/")
    expect(page.get_by_label("On", exact=True)).to_be_hidden()
    page.get_by_label("Train", exact=True).select_option("Every week")
    page.get_by_label("On", exact=True).select_option("Monday")
    page.get_by_label("At", exact=True).fill("03:30")
    button(page, "Save the schedule").click()
    expect(page.get_by_text("Next: Monday")).to_contain_text("03:30")
    assert plans.plan_of(desk).frequency == Frequency.WEEKLY

    button(page, "Train now").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("The last run was cancelled.")).to_be_visible()
    for number in 1, 2:
        button(page, "Train now").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        work()
        expect(page.get_by_role("heading", name=f"Version {number} is live")).to_be_visible()
    expect(page.get_by_role("heading", name="Version 2 against version 1")).to_contain_text("About the same")

    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("heading", name="Version 1 is live")).to_be_visible()
    expect(page.get_by_text("A rollback has paused automatic promotion")).to_be_visible()
    assert accessibility_faults(page) == []
    page.get_by_role("button", name="Promote").click()
    expect(page.get_by_role("heading", name="Version 2 is live")).to_be_visible()
    expect(page.get_by_text("A rollback has paused automatic promotion")).to_be_hidden()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1360), ("dark", 390)])
def test_from_the_dashboard_to_a_categorys_threshold_and_a_blocked_word(
    page_of, desk, categories, admin, work, accessibility_faults, scheme, width
):
    file_beats(desk, categories)
    train_version(desk)
    [article] = receive_about(desk, BEATS["oil"], 1)
    work()
    seen = article.suggestion_sets.get().pk
    decide(desk, Verdict(article.pk, article.version, [categories.gas.key], suggestion_set_id=seen), admin)
    page = page_of(admin, "/manage/", color_scheme=scheme, viewport={"width": width, "height": 860})
    expect(page.locator(".figures")).to_contain_text("Corrections per 100 200")
    expect(page.locator(".chart svg")).to_have_count(4)
    assert accessibility_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.get_by_role("link", name="Fuels > Oil").click()
    expect(page.locator(".drawn-tree .supports a").first).to_contain_text("Report")
    word = page.locator(".word").first
    word.click()
    expect(word).to_have_attribute("aria-pressed", "true")
    assert plans.settings_of(desk).blocklist == (word.inner_text(),)
    page.get_by_label("Suggest it from this confidence").fill("97")
    expect(page.locator("#preview")).to_contain_text("At 97%")
    assert accessibility_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    button(page, "Use this threshold").click()
    expect(page.get_by_text("An admin has set it to 97%")).to_be_visible()


def test_switching_to_rules_only(page_of, desk, categories, admin, work, accessibility_faults):
    file_beats(desk, categories)
    train_version(desk)
    page = page_of(admin, "/manage/classifier/")
    expect(page.get_by_text("Its cost for this desk:")).to_be_visible()
    page.get_by_text("Advanced").click()
    assert accessibility_faults(page) == []

    page.get_by_label("Rules only").check()
    button(page, "Save and train").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    work()

    expect(page.get_by_text("and decides by its rules alone")).to_be_visible()


def test_taking_a_second_look(page_of, desk, categories, admin, accessibility_faults):
    decisions = file_beats(desk, categories, each=40)
    [slip] = file_about(desk, BEATS["oil"], [categories.wind], 1)
    train_version(desk)
    Article.objects.filter(pk=decisions[1].article_id).update(duplicate_of=decisions[0].article_id)
    page = page_of(admin, "/manage/second-look/")
    assert accessibility_faults(page) == []

    button(page, "Replace Wind with Oil").click()
    expect(page.get_by_text("Refiled.")).to_be_visible()
    assert slip.article.filings.get().category == categories.oil

    page.get_by_role("link", name="Near-duplicates").click()
    button(page, "File both like this").last.click()
    expect(page.get_by_text("They are now filed alike.")).to_be_visible()
    assert decisions[1].article.filings.get().category == categories.oil


def test_trying_a_text(page_of, live_model, editor, accessibility_faults):
    page = page_of(editor, "/try/")

    page.get_by_label("Text", exact=True).fill(f"<img src=x> {BEATS['wind']}")

    expect(page.get_by_role("heading", name="Power > Wind")).to_be_visible()
    expect(page.locator("#tried mark").first).to_be_visible()
    expect(page.locator(".marked")).to_contain_text("<img src=x>")
    assert accessibility_faults(page) == []

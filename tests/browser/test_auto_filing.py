from playwright.sync_api import expect

from tests.stories import story_about


def test_an_admin_turns_auto_filing_on_and_off(
    page_of, admin, categories, live_model, new_article, file_under, work, accessibility_faults, monkeypatch
):
    monkeypatch.setattr("newsdesk.review.auto_filing.SAMPLE_SHARE", 0)
    *reviewed, _left_waiting = [new_article(*story_about("oil")) for _ in range(31)]
    work()
    for article in reviewed:
        file_under(article, categories.oil, suggestion_set_id=article.suggestion_sets.get().pk)
    page = page_of(admin, "/manage/auto-filing/")
    expect(page.get_by_role("row", name="90% exactly right")).to_contain_text("30 of 30 unchanged")
    expect(page.get_by_role("row", name="98% exactly right")).to_contain_text("Needs at least 133 decisions")

    page.get_by_role("button", name="File at 90%").click()
    expect(page.get_by_role("heading", name="Auto-filing On")).to_be_visible()
    assert accessibility_faults(page) == []
    work()
    page.get_by_role("button", name="Turn off").click()

    expect(page.get_by_role("heading", name="Auto-filing Off")).to_be_visible()
    page.get_by_role("link", name="auto-filed article").click()
    expect(page.locator(".article-row")).to_have_count(1)

from playwright.sync_api import expect


def test_searching_and_narrowing_by_a_click(page_of, editor, categories, new_article, file_under, accessibility_faults):
    file_under(new_article("Tanker rates climb", "Tariffs lifted them."), categories.oil)
    file_under(new_article("Blade maker warns", "A tariff hurts it."), categories.wind)
    page = page_of(editor, "/search/")

    page.keyboard.type("tariff")
    page.keyboard.press("Enter")
    expect(page.locator(".article-row")).to_have_count(2)
    assert accessibility_faults(page) == []

    page.get_by_role("link", name="Wind 1").click()
    expect(page.locator(".article-row")).to_have_count(1)
    expect(page.locator("mark")).to_have_text("tariff")
    page.get_by_role("link", name="Blade maker warns").click()
    expect(page.get_by_role("heading", name="Blade maker warns")).to_be_visible()

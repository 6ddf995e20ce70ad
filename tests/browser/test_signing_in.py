from playwright.sync_api import expect


def test_signing_in_leads_to_the_page_that_was_asked_for(page_of, admin, accessibility_faults):
    page = page_of(None, "/manage/jobs/")
    assert accessibility_faults(page) == []

    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("correct horse")
    page.get_by_role("button", name="Sign in").click()

    expect(page.get_by_role("heading", name="Background work")).to_be_visible()
    assert accessibility_faults(page) == []

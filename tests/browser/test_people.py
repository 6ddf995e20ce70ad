from playwright.sync_api import expect


def test_an_admin_adds_a_colleague_who_chooses_a_password(page_of, admin, accessibility_faults):
    page = page_of(admin, "/manage/people/", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("link", name="Add a person").click()
    assert accessibility_faults(page) == []
    page.get_by_label("Username").fill("night.shift")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert accessibility_faults(page) == []

    theirs = page_of(None, page.evaluate("navigator.clipboard.readText()"))
    theirs.get_by_label("New password").fill("paper moon river")
    theirs.get_by_label("The same again").fill("paper moon river")
    theirs.get_by_role("button", name="Save and sign in").click()

    expect(theirs.get_by_role("banner")).to_contain_text("night.shift")


def test_a_superuser_adds_a_second_desk(page_of, superuser, accessibility_faults):
    page = page_of(superuser, "/manage/settings/")
    page.get_by_role("link", name="Add it beside this one").click()
    assert accessibility_faults(page) == []
    page.get_by_label("Name").fill("Aerospace")
    page.get_by_role("button", name="Add").click()

    expect(page.get_by_role("status")).to_contain_text("Added Aerospace")
    assert page.url.endswith("/desks/aerospace/manage/people/")
    expect(page.get_by_role("link", name="Desks")).to_be_visible()

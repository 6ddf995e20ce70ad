import pytest
from playwright.sync_api import expect

from tests.learning.tunable import tunable  # noqa: F401


@pytest.mark.usefixtures("tunable")
def test_tuning_from_start_to_a_live_version(admin, page_of, work, accessibility_faults):
    page = page_of(admin, "/manage/tuning/")
    page.get_by_role("button", name="Start tuning").click()
    expect(page.get_by_role("progressbar")).to_be_visible()

    work()
    expect(page.get_by_text("Better settings found")).to_be_visible()
    assert accessibility_faults(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the full report").click()
    page.get_by_role("button", name="Apply and train").click()
    expect(page.get_by_text("a version is being trained")).to_be_visible()

    work()
    expect(page.get_by_text("Version 1 is now live")).to_be_visible()

    page.goto("about:blank")
    page.set_content(download.value.path().read_text())
    expect(page.get_by_role("heading", name="Conclusion")).to_be_visible()
    assert accessibility_faults(page) == []

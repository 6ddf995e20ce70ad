"""Headless Chromium against a live server. A script error or a blocked asset on any page fails the test."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        pytest.skip("Chromium is not installed")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop running in this thread, which Django takes for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page_of(django_db_setup, transactional_db, live_server, browser, client_of):
    """Opens a page as this user, or signed out with `None`. Takes Playwright's options for a new context."""
    contexts, faults = [], []

    def open_page(user, path="/", **options):
        context = browser.new_context(
            base_url=live_server.url, **{"viewport": {"width": 1360, "height": 860}} | options
        )
        contexts.append(context)
        if user:
            session = client_of(user).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def accessibility_faults():
    def serious(page):
        found = Axe().run(page).response["violations"]
        return [(f["id"], f["nodes"][0]["html"]) for f in found if f["impact"] in ("serious", "critical")]

    return serious

"""An admin connects a feed, a CMS and a script. The test itself does the worker's rounds."""

from playwright.sync_api import expect

from newsdesk.exchange.feeds import polling
from newsdesk.exchange.webhooks import sending
from tests.web_server import rss


def finish(threads):
    for thread in threads:
        thread.join()


def button(page, name):
    return page.get_by_role("button", name=name)


def test_an_admin_adds_sources_and_watches_their_health(page_of, admin, server, accessibility_faults):
    page = page_of(admin, "/manage/sources/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="Add a source").click()
    assert accessibility_faults(page) == []
    page.get_by_label("Address").fill(server.serve("/rss", rss(("1", "Ferry fares rise", "By a fifth."))))
    button(page, "Add source").click()

    opml = f'<opml><body><outline text="Quay News" xmlUrl="{server.url("/missing")}"/></body></opml>'
    page.get_by_label("OPML file").set_input_files({"name": "f.opml", "mimeType": "text/xml", "buffer": opml.encode()})
    button(page, "Import").click()
    expect(page.get_by_text("Checking…")).to_have_count(2)

    finish(polling.poll_due_feeds())
    expect(page.get_by_role("row", name="Harbour Gazette")).to_contain_text("Working")
    expect(page.get_by_role("row", name="Quay News")).to_contain_text("404 Not Found")
    assert accessibility_faults(page) == []

    button(page, "Pause Harbour Gazette").click()
    expect(button(page, "Resume Harbour Gazette")).to_be_visible()
    page.get_by_role("link", name="Quay News").click()
    button(page, "Remove this source").click()
    expect(page.get_by_role("status")).to_have_text("Removed Quay News. Its articles stay.")


def test_an_admin_adds_a_webhook_tests_it_and_reads_its_log(page_of, admin, server, accessibility_faults):
    page = page_of(admin, "/manage/webhooks/")
    page.get_by_role("link", name="Add a webhook").click()
    page.get_by_label("Address").fill(server.serve("/hook", "Unknown signature", status=401))
    button(page, "Add webhook").click()
    assert page.get_by_label("Signing secret").input_value().startswith("whsec_")

    for answer in ("401 Unauthorized: Unknown signature", "200 OK"):
        with page.expect_navigation():
            button(page, "Send a test").click()
        finish(sending.send_due_messages())
        expect(page.get_by_role("row").nth(1)).to_contain_text(answer)
        server.serve("/hook")

    page.get_by_text("Test message").first.click()
    expect(page.get_by_text('"type": "webhook.test"').first).to_be_visible()
    assert accessibility_faults(page) == []


def test_an_admin_makes_a_token_tries_it_in_the_reference_and_revokes_it(
    page_of, admin, categories, accessibility_faults
):
    page = page_of(admin, "/manage/tokens/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Name", exact=True).fill("Site search")
    page.get_by_label("Reader:").check()
    button(page, "Make token").click()
    secret = page.get_by_label("Token", exact=True).input_value()
    feed = page.get_by_role("link", name="Fuels > Oil").get_attribute("href")
    assert page.request.get(feed).ok
    assert accessibility_faults(page) == []

    reference = page_of(None, "/api/v1/docs")
    button(reference, "Authorize").first.click()
    reference.get_by_label("auth-bearer-value").fill(secret)
    button(reference, "Apply credentials").first.click()
    button(reference, "Close").last.click()
    reference.get_by_text("List Categories").click()
    button(reference, "Try it out").click()
    button(reference, "Execute").click()
    expect(reference.locator(".live-responses-table")).to_contain_text("Fuels > Oil")

    page.get_by_role("link", name="Done").click()
    button(page, "Revoke Site search").click()
    expect(page.get_by_role("row", name="Site search")).to_contain_text("Revoked")
    assert secret not in page.content()
    assert page.request.get(feed).status == 401
    assert accessibility_faults(page) == []

from playwright.sync_api import expect

# The page takes the same deciding key within 200 ms for a bounce.
A_GLANCE_MS = 220


def heading(page):
    return page.get_by_role("heading", level=1)


def ticked(page):
    return page.locator(".option:has(.tick :checked) .name")


def press(page, *keys):
    for key in keys:
        if key == "Enter":
            page.wait_for_timeout(A_GLANCE_MS)
        page.keyboard.press(key)


def when_saved(page, sentence):
    expect(page.locator("#undo")).to_contain_text(sentence)


def with_next_loaded(page):
    with page.expect_response("**/pulse/*") as answer:
        page.reload()
    answer.value.finished()
    return page

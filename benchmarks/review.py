"""How long an editor waits, in Chromium against `newsdesk serve`, at rest and while a model trains.

    NEWSDESK_HOME=/a/copy/of/the/newsroom python -m benchmarks.review --presses 100

Build the desk with `benchmarks.newsroom` first. This confirms some of its articles.
"""

import argparse
import shutil
import time
from collections.abc import Sequence

from playwright.sync_api import Page, Route, sync_playwright

from benchmarks.site import milliseconds, serving, session_of, start_django, summary

READING_MS = 700
FINDABLE = 1500

# Runs in the page. Times start at the key's own timestamp, and a change counts once it has been painted.
STOPWATCH = """() => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  const once = (holds) => new Promise((done) => {
    const watcher = new MutationObserver(() => holds() && (watcher.disconnect(), done(painted())));
    watcher.observe(document.body, { childList: true, subtree: true });
  });
  const article = () => document.getElementById("sheet").dataset.article;
  addEventListener("keydown", ({ key, timeStamp }) => {
    const left = article();
    const since = async (holds) => (await once(holds)) - timeStamp;
    window.times = key === "Enter"
      ? Promise.all([
          since(() => article() !== left),
          new Promise((done) => new PerformanceObserver((seen, observer) => {
            const save = seen.getEntries().find(({ name }) => name.includes(`/review/${left}/`));
            if (save) observer.disconnect(), done(save.responseEnd - timeStamp);
          }).observe({ type: "resource" })),
        ])
      : since(() => true);
  }, true);
}"""


def time_reviewing(page: Page, presses: int) -> None:
    page.goto("/review/")
    page.evaluate(STOPWATCH)
    times = []
    for _ in range(presses):
        page.wait_for_timeout(READING_MS)
        if not page.locator(".tick :checked").count():
            page.keyboard.press("1")
        page.keyboard.press("Enter")
        times.append(page.evaluate("times"))
    shown, saved = zip(*times, strict=True)
    _report("Enter to the next article", shown)
    _report("Enter to the decision stored", saved)


def time_finding(page: Page) -> None:
    def padded(route: Route) -> None:
        real = route.fetch().json()
        route.fulfill(json=(real * FINDABLE)[:FINDABLE])

    page.route("**/review/categories/*", padded)
    page.goto("/review/")
    page.evaluate(STOPWATCH)
    page.wait_for_timeout(READING_MS)
    times = []
    for key in [*"/section", *["Backspace"] * 7, *"politics", *["Backspace"] * 8]:
        page.keyboard.press(key)
        times.append(page.evaluate("times"))
    page.unroute("**/review/categories/*")
    _report(f"a key in the finder, {FINDABLE:,} categories", times)


def addresses() -> dict[str, str]:
    from newsdesk.core.desks import default_desk
    from newsdesk.taxonomy.tree import tree_of

    desk = default_desk()
    parent, source = tree_of(desk).active[0].key, desk.sources.values_list("pk", flat=True).first()
    return {
        "all articles": "/articles/",
        "all articles, a middle page": f"/articles/?page={desk.articles.count() // 100}",
        "all articles, least certain first": "/articles/?order=least-certain",
        "waiting": "/articles/?status=waiting",
        "waiting, from one source": f"/articles/?status=waiting&source={source}",
        "waiting, by confidence": "/articles/?status=waiting&confidence=high",
        "under a parent category": f"/articles/?category={parent}",
        "the queue": "/review/",
        "the queue, least certain first": "/review/?order=least-certain",
    }


def time_pages(page: Page, pages: dict[str, str], times: int) -> None:
    for name, address in pages.items():
        _report(name, milliseconds(lambda at=address: page.request.get(at, fail_on_status_code=True), times))


def count_queries(pages: dict[str, str]) -> None:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client = Client(SERVER_NAME="localhost")
    client.cookies["sessionid"] = session_of("editor-0")
    for name, address in pages.items():
        with CaptureQueriesContext(connection) as queries:
            client.get(address, follow=True)
        print(f"  {name:40} {len(queries)}")


def main(presses: int, loads: int) -> None:
    from newsdesk.core import jobs
    from newsdesk.core.desks import default_desk
    from newsdesk.core.models import Job
    from newsdesk.learning.training import queue_training

    desk, session = default_desk(), session_of("editor-0")
    print(f"{desk.articles.count():,} articles, {desk.articles.waiting().count():,} waiting\nQueries")
    pages = addresses()
    count_queries(pages)

    def measure(site: str) -> None:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            context = browser.new_context(base_url=site, viewport={"width": 1360, "height": 860})
            context.add_cookies([{"name": "sessionid", "value": session, "url": site}])
            page = context.new_page()
            time_reviewing(page, presses)
            time_pages(page, pages, loads)
            time_finding(page)

    with serving() as site:
        print("At rest")
        measure(site)
        job = queue_training(desk)
        while job.state == Job.State.QUEUED:
            time.sleep(0.5)
            job.refresh_from_db()
        print("While a model trains")
        measure(site)
        job.refresh_from_db()
        print("Training ran throughout." if job.is_open else "Training ended early: use fewer presses.")
        jobs.cancel(job)
        while job.is_open:
            time.sleep(0.5)
            job.refresh_from_db()


def _report(name: str, durations: Sequence[float]) -> None:
    print(f"  {name:40} {summary(durations)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--presses", type=int, default=100)
    parser.add_argument("--loads", type=int, default=20, help="requests for each page")
    arguments = parser.parse_args()
    start_django()
    main(arguments.presses, arguments.loads)

"""One desk at two sizes, on PostgreSQL and Redis, run by the commands of the shipped systemd units.

    NEWSDESK_SHARED=../shared python -m benchmarks.scale /tmp/newsdesk-scale

The folder keeps the databases, which the first run builds. The parts:

    training   a whole run of `newsdesk train`: its time, its peak memory, and the smallest category's examples
    load       20 editors confirm during steady intake, while an admin opens every page in turn
    workers    the rate at which one worker process, then two, suggest for the waiting articles
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks import scale_desks
from benchmarks.newsroom import Stories
from benchmarks.site import cost_of, milliseconds, summary
from tests.services.installation import Installation
from tests.services.servers import Postgres, Redis, wait_until
from tests.services.visitors import Browser, ReviewPage, submit

# As in deploy/compose.yaml.
POSTGRES = {"shared_buffers": "1GB", "work_mem": "16MB", "random_page_cost": 1.1, "max_wal_size": "4GB"}
PENDING = "SELECT count(*) FROM articles_suggestionrequest"
PARTS = ("training", "load", "workers")
Timings = dict[str, list[float]]


def time_training(site: Installation) -> None:
    cost = cost_of("train", variables=site.variables)
    [(examples, fewest, learned)] = site.rows("""
        SELECT example_count, min("right" + missed), count(*) FROM suggesting_modelversion v
        JOIN learning_categoryreport ON version_id = v.id GROUP BY v.id ORDER BY v.id DESC LIMIT 1""")
    print(f"training: {cost}; {examples:,} examples, {learned} categories, the smallest from {fewest}")


def time_workers(site: Installation) -> None:
    rates = []
    site.start("beat")
    for name in ("first", "second"):
        site.start(name, "--concurrency", "1", unit="worker")
        # The first round loads the model.
        for _ in range(2):
            rate = _suggest_for_queue(site)
        rates.append(rate)
    print(f"workers: {rates[0]:,.0f} articles a second with one, {rates[1]:,.0f} with two: {rates[1] / rates[0]:.2f}x")


def _suggest_for_queue(site: Installation) -> float:
    """The rate between a fifth and nine tenths of the way, when every worker has woken and none has run dry."""
    site.rows("""
        INSERT INTO articles_suggestionrequest (article_id, due, attempts) SELECT id, now(), 0 FROM articles_article
        WHERE status = 'waiting' AND claimed_by_id IS NULL ON CONFLICT DO NOTHING; COMMIT; SELECT 1""")
    total, marks = site.value(PENDING), []
    for share in (0.8, 0.1, 0):
        while (left := site.value(PENDING)) > total * share:
            time.sleep(0.5)
        marks.append((time.perf_counter(), left))
    return (marks[0][1] - marks[1][1]) / (marks[1][0] - marks[0][0])


def time_load(site: Installation, options: argparse.Namespace) -> Timings:
    visit = json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks.scale_pages"], env=site.variables))
    token, timings = site.run("create_token", "admin").strip(), defaultdict(list)
    for name in ("web", "worker", "beat"):
        site.start(name)
    site.wait_until_ready()
    jobs = "SELECT count(*) FROM core_job WHERE finished IS NULL AND name <> 'train'"
    wait_until(lambda: not site.value(jobs) and not site.value(PENDING), "earlier work is done", 1800)

    admin = _browser(site, visit["admin"])
    pages = {name: path for name, path in visit["pages"].items() if admin.session.get(site.url + path).ok}
    tasks = [(_editing(_browser(site, key), timings), options.pause) for key in visit["editors"]]
    with _repeating([*tasks, (_sending(site, token, options.intake, timings), 1)]):
        time.sleep(3 * options.pause)
        timings.clear()
        for _ in range(options.rounds):
            for name, path in pages.items():
                timings[name] += milliseconds(lambda path=path: admin.get(path), 1)
                time.sleep(0.2)
        print(f"load: {site.value(PENDING)} articles were waiting for a worker at the end")
    return timings


def _browser(site: Installation, session: str) -> Browser:
    browser = Browser(site.url)
    browser.session.cookies["sessionid"] = session
    return browser


def _editing(browser: Browser, timings: Timings) -> Callable[[], None]:
    page, category = ReviewPage(browser), browser.get("/review/categories/").json()[0]["key"]
    browser.get("/review/")
    page.move_on()

    def confirm_and_next() -> None:
        (saving,), (moving,) = milliseconds(lambda: page.confirm(category), 1), milliseconds(page.move_on, 1)
        timings["confirm"].append(saving)
        timings["confirm, next and loading ahead"].append(saving + moving)

    return confirm_and_next


def _sending(site: Installation, token: str, count: int, timings: Timings) -> Callable[[], None]:
    first = site.value("SELECT count(*) FROM articles_article")
    stories = Stories(seed=first)
    supply = (stories.make(number) for number in range(first, 10**9))

    def send() -> None:
        batch = [next(supply) for _ in range(count)]
        timings[f"POST /api/v1/articles, {count} at a time"] += milliseconds(lambda: submit(site.url, token, batch), 1)

    return send


@contextmanager
def _repeating(tasks: list[tuple[Callable[[], None], float]]) -> Iterator[None]:
    """Runs each task again and again, that many seconds apart on average."""

    def repeat(task: Callable[[], None], seconds: float) -> None:
        due = time.monotonic()
        while not stop.wait((due := due + seconds * random.uniform(0.5, 1.5)) - time.monotonic()):
            task()

    stop = threading.Event()
    with ThreadPoolExecutor(len(tasks)) as threads:
        running = [threads.submit(repeat, *task) for task in tasks]
        try:
            yield
        finally:
            stop.set()
    for thread in running:
        thread.result()


def main(options: argparse.Namespace) -> None:
    options.folder.mkdir(exist_ok=True)
    loads = []
    with (
        tempfile.TemporaryDirectory() as home,
        Postgres(options.folder, **POSTGRES) as postgres,
        Redis(Path(home)) as redis,
    ):
        scale_desks.provide(postgres, Path(home), *options.sizes)
        for size in options.sizes:
            print(f"\n{size:,} articles")
            variables = {"DATABASE_URL": postgres.url(f"desk_{size}"), "REDIS_URL": redis.url}
            for part in (part for part in PARTS if part in options.parts):
                redis.client().flushall()
                with Installation(Path(home), **variables, WEB_CONCURRENCY=str(os.cpu_count())) as site:
                    site.run("migrate")
                    if part == "load":
                        loads.append(time_load(site, options))
                    else:
                        {"training": time_training, "workers": time_workers}[part](site)
    if loads:
        small, large = loads
        print(f"\n{'':56}{options.sizes[0]:^33,}{options.sizes[1]:^36,}ratio of medians")
        for name in sorted(small.keys() & large.keys()):
            ratio = statistics.median(large[name]) / statistics.median(small[name])
            print(f"{name:56}{summary(small[name])}   {summary(large[name])}   {ratio:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="one that any account can reach")
    parser.add_argument("--sizes", type=int, nargs=2, default=[50_000, 500_000])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--intake", type=int, default=12, help="articles a second; 12 is a million a day")
    parser.add_argument("--pause", type=float, default=5, help="seconds that an editor spends on an article")
    parser.add_argument("--rounds", type=int, default=7, help="how often each page is opened")
    main(parser.parse_args())

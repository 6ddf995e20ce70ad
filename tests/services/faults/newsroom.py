"""A small newsroom at work on an installation, which remembers what it was told had been saved."""

import itertools
import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import requests

from tests.services.installation import Installation
from tests.services.servers import wait_until
from tests.services.visitors import Browser, ReviewPage, submit
from tests.stories import BEATS, story_about

PASSWORD = "correct horse"
# Twice what recovery may take, since other tests share the machine.
PATIENCE = 120
_numbers = itertools.count()


def story(**fields):
    number = next(_numbers)
    beat = list(BEATS)[number % len(BEATS)]
    title, body = story_about(beat, number=number)
    return {"id": f"story-{number}", "title": title, "body": body, "categories": [beat]} | fields


class Newsroom(Installation):
    def __init__(self, folder, **variables):
        super().__init__(
            folder,
            DJANGO_SETTINGS_MODULE="tests.services.faults.switches",
            DJANGO_SUPERUSER_PASSWORD=PASSWORD,
            NEWSDESK_ALLOW_PRIVATE="127.0.0.1",
            WEB_CONCURRENCY="1",
            **variables,
        )
        self.submitted, self.decided, self.setbacks = [], {}, Counter()
        self._stopping = threading.Event()

    def prepare(self):
        """An archive, an admin and their token, and no model yet."""
        (self.folder / "archive.jsonl").write_text("\n".join(json.dumps(story()) for _ in range(75)))
        self.run("import_articles", "archive.jsonl")
        self.run("createsuperuser", "--noinput", "--username", "admin")
        self.token = self.run("create_token", "admin").strip()

    def open(self):
        self.wait_until_ready()
        self.admin = Browser(self.url).sign_in("admin", PASSWORD)
        self.train()

    def train(self):
        self.admin.post("/manage/models/train/")
        assert self.end_of_training()[0] == "done"

    def end_of_training(self):
        """Waits for the run that is under way, and returns its state and message."""
        latest = "SELECT state, message FROM core_job WHERE name = 'train' ORDER BY id DESC"
        wait_until(lambda: self.rows(latest)[0][0] not in ("queued", "running"), "training ends", PATIENCE)
        return self.rows(latest)[0]

    @contextmanager
    def halted(self, step):
        """The first process that gets to this step stands still there. Yields a function that waits for its id."""
        switch, sign = self.folder / f"halt {step}", self.folder / f"halted {step}"
        switch.touch()
        try:
            yield lambda: int(wait_until(lambda: sign.exists() and sign.read_text(), f"{step} is reached", PATIENCE))
        finally:
            switch.unlink()
            sign.unlink(missing_ok=True)

    @contextmanager
    def at_work(self):
        """An agency and an editor work throughout. Afterwards all must be well, with no help from an operator."""
        self._stopping.clear()
        with ThreadPoolExecutor() as threads:
            self._workers = [threads.submit(self._send_articles), threads.submit(self._review)]
            try:
                self.make_progress()
                yield
                fault_ended = time.monotonic()
                self.make_progress()
            finally:
                self._stopping.set()
        for worker in self._workers:
            worker.result()
        wait_until(lambda: not self._without_answer(), "every waiting article has suggestions", PATIENCE)
        print(f"Recovered in {time.monotonic() - fault_ended:.0f} s")
        self._check_records()

    def make_progress(self, decisions=3):
        def is_done():
            self.check_processes()
            for worker in self._workers:
                assert not worker.done(), worker.exception()
            return len(self.submitted) >= wanted[0] and len(self.decided) >= wanted[1]

        wanted = len(self.submitted) + 10, len(self.decided) + decisions
        wait_until(is_done, "articles are taken in and reviewed", PATIENCE)

    def _send_articles(self):
        while not self._stopping.wait(0.3):
            batch = [story() for _ in range(5)]
            if self._persist(submit, self.url, self.token, batch):
                self.submitted += [article["id"] for article in batch]

    def _review(self):
        page = ReviewPage(Browser(self.url).sign_in("admin", PASSWORD))
        category = page.browser.get("/review/categories/").json()[0]["key"]
        while not self._stopping.wait(0.3):
            if self._persist(page.move_on) and (saved := self._persist(page.confirm, category)):
                assert saved[0] not in self.decided
                self.decided[saved[0]] = saved[1]

    def _persist(self, action, *arguments):
        """Send the very same again until it is acknowledged, as a careful client would."""
        while True:
            try:
                return action(*arguments)
            except requests.RequestException as problem:
                status = getattr(problem.response, "status_code", None)
                if status not in (None, 503):
                    raise
                self.setbacks[status] += 1
            if self._stopping.wait(0.3):
                return None

    def _without_answer(self):
        self.check_processes()
        return self.value("""
            SELECT count(*) FROM articles_article a WHERE status = 'waiting' AND NOT EXISTS (
                SELECT 1 FROM suggesting_suggestionset s WHERE article_id = a.id AND is_current AND (
                    a.title LIKE 'Poison%'
                    OR EXISTS (SELECT 1 FROM suggesting_suggestion WHERE suggestion_set_id = s.id)))
        """)

    def _check_records(self):
        stored = Counter(name for (name,) in self.rows("SELECT external_id FROM articles_article"))
        assert {stored[name] for name in self.submitted} == set(stored.values()) == {1}
        assert self.value("SELECT count(*) FROM core_event WHERE kind = 'article.received'") == len(stored)
        decisions = self.rows(
            "SELECT article_id, CAST(categories AS text) FROM review_decision WHERE method = 'single'"
        )
        assert len(decisions) == len(dict(decisions))
        assert {article: json.loads(keys) for article, keys in decisions}.items() >= self.decided.items()
        (self.folder / "sample.jsonl").write_text(json.dumps(story(title="Crude", body=BEATS["oil"])))
        assert json.loads(self.run("suggest", "sample.jsonl"))["suggestions"][0]["category"] == "oil"

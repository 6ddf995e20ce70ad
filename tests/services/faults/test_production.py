"""Gunicorn, Celery workers and beat on PostgreSQL and Redis, while things go wrong."""

import json
import socket

import pytest

from tests.services.faults.newsroom import PATIENCE, Newsroom, story
from tests.services.servers import wait_until
from tests.services.visitors import submit

pytestmark = pytest.mark.xdist_group("production")


@pytest.fixture(scope="module")
def site(postgres, redis, tmp_path_factory):
    urls = {"DATABASE_URL": postgres.new_database("faults"), "REDIS_URL": redis.url}
    with Newsroom(tmp_path_factory.mktemp("production"), **urls, NEWSDESK_LOG_FORMAT="json") as site:
        site.run("migrate")
        site.prepare()
        for name in ("web", "worker", "trainer", "beat"):
            site.start(name)
        site.open()
        yield site


def versions(site):
    return site.value("SELECT count(*) FROM suggesting_modelversion")


def test_workers_train_and_classify_once_although_every_task_comes_twice(site):
    before = versions(site)
    (site.folder / "send twice").touch()
    with site.at_work():
        site.train()
    (site.folder / "send twice").unlink()

    assert versions(site) == before + 1


def test_workers_are_killed_mid_batch_and_mid_training(site):
    with site.at_work():
        with site.halted("saving") as reached:
            site.admin.post("/manage/models/train/")
            reached()
            site.kill("trainer")
        with site.halted("batch") as reached:
            reached()
            site.kill("worker")
        site.start("worker")
        site.start("trainer")

    assert "The worker stopped" in site.end_of_training()[1]
    assert "The worker stopped" in site.admin.get("/manage/models/").text
    site.train()
    assert versions(site) == site.value("SELECT count(*) FROM learning_report")


def test_review_and_intake_go_on_while_redis_is_down_and_it_comes_back_empty(site, redis):
    site.setbacks.clear()
    with site.at_work():
        redis.client().flushall()
        site.make_progress()
        redis.stop()
        site.admin.post("/manage/models/train/")
        site.make_progress(decisions=10)
        assert site.admin.get("/readyz").json() == {"database": "ok", "broker": "unreachable"}
        redis.start()

    assert not site.setbacks
    assert site.end_of_training()[0] == "done"


def test_postgres_is_restarted_mid_training(site, postgres):
    site.setbacks.clear()
    with site.at_work(), site.halted("training") as reached:
        site.admin.post("/manage/models/train/")
        reached()
        postgres.stop()
        wait_until(lambda: site.setbacks[503] > 3, "clients are told to try again", PATIENCE)
        postgres.start()

    assert site.end_of_training()[0] == "done"
    logged = [json.loads(line) for line in site.log("web").splitlines() if line.startswith("{")]
    assert any("OperationalError" in line.get("traceback", "") for line in logged)


def test_an_article_that_breaks_the_classifier_spoils_no_other(site):
    with site.at_work():
        # The oldest date puts it at the far end of the editor's queue.
        submit(site.url, site.token, [story(), story(title="Poison", published="2001-01-01"), story()])

    ((article, failure),) = site.rows("SELECT article_id, failure FROM suggesting_suggestionset WHERE failure <> ''")
    assert "ZeroDivisionError" in failure
    assert "Poison" in site.admin.get(f"/review/{article}/").text


def test_webhook_receivers_that_hang_hold_nothing_up(site):
    with socket.create_server(("127.0.0.1", 0)) as receiver, site.at_work():
        receiver.settimeout(PATIENCE)
        # More of them than the worker has processes.
        for number in range(5):
            site.admin.post("/manage/webhooks/add/", {"url": f"http://127.0.0.1:{receiver.getsockname()[1]}/{number}"})
        unanswered = [receiver.accept()[0] for _ in range(5)]
        (receipt,) = submit(site.url, site.token, [story(published="2001-01-01")])
        suggested = f"SELECT certainty FROM articles_article WHERE key = '{receipt['key']}'"
        wait_until(lambda: site.value(suggested) is not None, "a new article has suggestions", PATIENCE)
        assert site.value("SELECT count(*) FROM exchange_delivery WHERE state = 'pending'") >= len(unanswered)

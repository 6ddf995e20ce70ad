import time
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from newsdesk.core import jobs, running
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Job

pytestmark = pytest.mark.postgres

calls = []


def greet(run, who):
    calls.append(who)
    return f"Greeted {who}."


def refuse(run):
    raise Refusal("There is nothing to do.")


def lose_the_database(run):
    raise OperationalError("the database system is shutting down")


def cancel_itself(run):
    jobs.cancel(run.job)
    for _ in range(1000):
        run.report(0.5, "Half way")
        time.sleep(0.01)


@pytest.fixture(autouse=True)
def known_jobs(settings):
    calls.clear()
    settings.JOBS = {
        job.__name__: f"{__name__}.{job.__name__}" for job in (greet, refuse, lose_the_database, cancel_itself)
    }


def after_running(job):
    running.run(job.pk)
    job.refresh_from_db()
    return job.state, job.message


def abandon(job, attempts):
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING, attempts=attempts, overdue_at=past)
    jobs.sweep()


def test_a_job_that_is_delivered_twice_runs_once(desk):
    job = jobs.queue(desk, "greet", who="world")
    running.run(job.pk)

    assert after_running(job) == ("done", "Greeted world.")
    assert calls == ["world"]


def test_a_refusal_becomes_the_jobs_reason(desk):
    assert after_running(jobs.queue(desk, "refuse")) == ("failed", "There is nothing to do.")


def test_a_job_is_tried_again_after_an_outage_but_not_for_ever(desk):
    job = jobs.queue(desk, "lose_the_database", max_attempts=1)

    assert [after_running(job)[0] for _ in range(3)] == ["queued", "queued", "failed"]
    assert "shutting down" in job.message


def test_a_lane_holds_one_open_job(desk):
    first = jobs.queue(desk, "greet", lane="greeting", who="first")
    assert jobs.queue(desk, "greet", lane="greeting", who="second") == first

    running.run(first.pk)
    assert jobs.queue(desk, "greet", lane="greeting", who="third") != first


def test_a_dead_workers_job_is_taken_up_again(desk):
    job = jobs.queue(desk, "greet", who="again")
    abandon(job, attempts=1)

    assert after_running(job) == ("done", "Greeted again.")


def test_a_job_that_keeps_killing_its_worker_fails_with_that_reason(desk):
    job = jobs.queue(desk, "greet", who="never")
    abandon(job, attempts=job.max_attempts)

    assert after_running(job) == ("failed", jobs.LOST_WORKER)


def test_a_waiting_job_is_sent_again_in_messages_that_expire(transactional_db, desk, settings, monkeypatch):
    settings.SEND_MESSAGES, sent = True, []
    monkeypatch.setattr("newsdesk.core.broker._resting_until", 0)
    monkeypatch.setattr("newsdesk.celery.app.send_task", lambda task, ids, **options: sent.append((ids, options)))
    job = jobs.queue(desk, "greet", who="later")
    Job.objects.update(overdue_at=timezone.now())
    jobs.sweep()

    assert [ids for ids, _ in sent] == [(job.pk,), (job.pk,)]
    assert all(options["expires"] > jobs.RESEND_AFTER.total_seconds() for _, options in sent)


def test_a_cancelled_job_does_not_start(desk):
    job = jobs.queue(desk, "greet", who="nobody")
    jobs.cancel(job)

    assert after_running(job) == ("cancelled", "")
    assert calls == []


def test_a_running_job_stops_when_it_is_cancelled(transactional_db, desk, monkeypatch):
    monkeypatch.setattr(running, "HEARTBEAT_SECONDS", 0.01)

    assert after_running(jobs.queue(desk, "cancel_itself")) == ("cancelled", "")

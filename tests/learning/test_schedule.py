from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from newsdesk.core import jobs, running
from newsdesk.core.models import Job
from newsdesk.learning import plans, schedule, tasks
from newsdesk.learning.alerts import alerts_for
from newsdesk.learning.changes import has_changes
from newsdesk.learning.models import Frequency, Plan
from newsdesk.learning.training import queue_training
from newsdesk.review.decisions import undo
from newsdesk.review.models import Method, RuledOut
from tests.learning.archives import file_about

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture
def wait(monkeypatch):
    def move_the_clock(**how_long):
        later = timezone.now() + timedelta(**how_long)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return move_the_clock


def plan(desk, **fields):
    Plan.objects.update_or_create(desk=desk, defaults=fields)


def kill(job, wait):
    running.claim(job.pk)
    wait(minutes=1)
    jobs.sweep()


@pytest.mark.parametrize(
    ("fields", "checked", "expected"),
    [
        ({}, "2027-01-05 00:30", "2027-01-05 01:00"),
        ({}, "2027-01-05 01:00", "2027-01-06 01:00"),
        ({}, "2027-07-05 23:30", "2027-07-06 00:00"),
        # The clocks skip 02:30 on this night.
        ({"time_of_day": time(2, 30)}, "2027-03-27 12:00", "2027-03-28 01:30"),
        ({"frequency": Frequency.WEEKLY, "weekday": 1}, "2027-01-05 01:00", "2027-01-12 01:00"),
        ({"frequency": Frequency.WEEKLY, "weekday": 4}, "2027-01-05 01:00", "2027-01-08 01:00"),
    ],
)
def test_times_are_the_desks_own(fields, checked, expected):
    due = schedule.next_time(Plan(checked=datetime.fromisoformat(f"{checked}Z"), **fields), BERLIN)

    assert f"{due.astimezone(UTC):%Y-%m-%d %H:%M}" == expected


@pytest.mark.postgres
def test_a_desk_trains_each_night_on_which_something_is_new(desk, categories, archive, wait, work):
    def versions_after(**how_long):
        wait(**how_long)
        tasks.start_due_training()
        work()
        return desk.model_versions.count()

    assert versions_after(seconds=0) == 0
    assert versions_after(days=1) == 1
    assert versions_after(days=1) == 1
    file_about(desk, "crude", [categories.oil], 1)
    assert versions_after(seconds=0) == 1
    assert versions_after(days=3) == 2


def test_what_counts_as_new(desk, categories, archive, trained):
    file_about(desk, "crude", [categories.oil], 1, Method.AUTOMATIC)
    undo(desk, [file_about(desk, "crude", [categories.oil], 1)[0].pk], None)
    categories.oil.description = "Crude and its products"
    categories.oil.save()
    assert not has_changes(desk)

    plans.set_blocked(desk, "Wednesday", True)
    assert has_changes(desk)
    plans.set_blocked(desk, "wednesday", False)
    assert not has_changes(desk)

    answer = RuledOut.objects.create(article=archive[0].article, category=categories.wind)
    assert has_changes(desk)
    answer.delete()
    undo(desk, [archive[0].pk], None)
    assert has_changes(desk)


def test_after_a_number_of_new_decisions(desk, categories, trained, admin, client_of):
    typed = {"frequency": "decisions", "decisions": 5, "weekday": 0, "time_of_day": "02:00"}
    client_of(admin).post("/manage/models/", typed)
    file_about(desk, "crude", [categories.oil], 4)
    file_about(desk, "crude", [categories.oil], 4, Method.AUTOMATIC)
    assert schedule.start_if_due(desk) is None

    file_about(desk, "crude", [categories.oil], 1)
    assert schedule.start_if_due(desk).state == Job.State.QUEUED
    assert schedule.start_if_due(desk) is None


def test_an_empty_desk_and_one_with_no_schedule_never_run(desk, other_desk, archive, wait):
    plan(desk, frequency=Frequency.NEVER)
    plan(other_desk)
    wait(days=9)

    tasks.start_due_training()

    assert not Job.objects.filter(name="train").exists()


def test_a_killed_run_shows_its_reason_and_is_tried_again_ever_later(desk, archive, wait):
    plan(desk, time_of_day=(timezone.now() - timedelta(hours=1)).time())
    job = queue_training(desk)
    for minutes in 15, 30, 60:
        kill(job, wait)
        assert jobs.LOST_WORKER in alerts_for(desk)[0].text
        wait(minutes=minutes - 1)
        assert schedule.start_if_due(desk) is None
        wait(minutes=1)
        job = schedule.start_if_due(desk)

    running.run(job.pk)
    assert alerts_for(desk) == []


def test_a_cancelled_run_does_not_start_again_at_once(desk, archive, wait):
    plan(desk, frequency=Frequency.AFTER_DECISIONS, decisions=5)
    jobs.cancel(schedule.start_if_due(desk))

    assert schedule.start_if_due(desk) is None
    wait(hours=1)
    assert schedule.start_if_due(desk)


def test_settings_that_are_saved_during_a_run_get_a_run_of_their_own(desk, archive, admin):
    plan(desk, frequency=Frequency.NEVER)
    run = running.claim(queue_training(desk).pk)

    def save_and_train(share, message):
        if share > 0.5:
            plans.set_blocked(desk, "said", True)
            assert queue_training(desk, by=admin) == run.job

    run.watcher = save_and_train
    run.perform()
    running.run(schedule.start_if_due(desk).pk)

    assert desk.model_versions.get(is_live=True).settings["blocklist"] == ["said"]
    assert schedule.start_if_due(desk) is None

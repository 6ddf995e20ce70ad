from dataclasses import replace

import pytest
from django.core.management import call_command
from django.urls import reverse

from classifier.lab import tuning as lab_tuning
from newsdesk.core import running
from newsdesk.learning import plans, tuning
from newsdesk.learning.comparison import Comparison
from newsdesk.learning.training import queue_training, train_version
from tests.learning.archives import file_about
from tests.learning.tunable import tunable  # noqa: F401


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


@pytest.fixture
def winner(desk, archive):
    found = tuning.new_tuning(desk, 1)
    found.finished, found.changes, found.is_clear = found.created, {"title_weight": 7}, True
    found.save()
    return found


def page(client):
    return client.get(reverse("tuning")).text


def live_settings(desk):
    return desk.model_versions.get(is_live=True).settings


@pytest.mark.usefixtures("tunable")
def test_an_admin_tunes_and_applies_the_winner_with_one_click(desk, client, work):
    client.post(reverse("tuning"), {"minutes": 5})
    client.post(reverse("tuning"), {"minutes": 7})
    assert "Searching, for up to 5 minutes" in page(client)
    work()
    assert "The tuned settings are clearly better" in page(client)
    assert plans.settings_of(desk).text == "title"
    found = desk.tunings.get()
    assert "<svg" in client.get(reverse("tuning-report", args=[found.pk])).text

    client.post(reverse("apply-tuning", args=[found.pk]))
    work()

    assert (live_settings(desk)["text"], live_settings(desk)["blocklist"]) == ("text", ["tanker"])
    assert "Version 1 is now live" in page(client)
    assert not found.steps.exists()


@pytest.mark.usefixtures("tunable")
def test_a_cancelled_search_resumes_although_editors_have_kept_working(desk, categories, client, work, monkeypatch):
    fit, fits = lab_tuning.held_out, []

    def cancelled_once(*arguments):
        fits.append(1)
        if len(fits) == 5:
            raise running.Cancelled
        return fit(*arguments)

    monkeypatch.setattr(lab_tuning, "held_out", cancelled_once)
    search = tuning.start(desk, 5)
    work()
    assert "was stopped" in page(client)
    file_about(desk, "crude barrels", [categories.oil], 3)

    client.post(reverse("resume-tuning", args=[search.pk]))
    work()

    # Two settings on three splits, both checked, and the one that was cut short.
    assert len(fits) == 2 * 3 + 2 + 1
    assert "Apply and train" in page(client)


@pytest.mark.usefixtures("tunable")
def test_the_commands_winner_can_be_applied_from_the_page(client, tmp_path):
    call_command("experiment", "tune", "--out", str(tmp_path))

    assert "Apply and train" in page(client)


@pytest.mark.usefixtures("tunable")
def test_a_winner_for_another_language_is_not_offered(desk, tmp_path):
    call_command("experiment", "tune", "--language", "de", "--out", str(tmp_path))

    assert not desk.tunings.exists()


def test_a_tuned_version_that_fails_the_promotion_check_is_held(desk, winner, client, work, monkeypatch):
    first = train_version(desk).version
    monkeypatch.setattr(Comparison, "clearly_worse", True)

    client.post(reverse("apply-tuning", args=[winner.pk]))
    work()

    assert desk.model_versions.get(is_live=True) == first
    assert desk.model_versions.get(is_live=False).settings["title_weight"] == 7


def test_applying_twice_trains_once(desk, winner, client, work):
    for _ in range(2):
        assert client.post(reverse("apply-tuning", args=[winner.pk])).status_code == 302
        work()

    assert desk.model_versions.count() == 1


def test_a_run_that_began_with_the_old_settings_is_followed_by_another(desk, winner, work):
    earlier = running.claim(queue_training(desk).pk).job

    tuning.apply(winner)
    desk.jobs.filter(pk=earlier.pk).update(state="done", finished=earlier.started)
    work()

    assert live_settings(desk)["title_weight"] == 7


def test_a_result_for_other_settings_is_not_applied(desk, winner, client):
    plans.save_settings(desk, replace(plans.settings_of(desk), rules_only=True))

    assert client.post(reverse("apply-tuning", args=[winner.pk])).status_code == 422
    assert plans.settings_of(desk).title_weight != 7
    assert "no longer applies" in page(client)


def test_a_word_blocked_since_the_search_stays_blocked(desk, winner):
    plans.set_blocked(desk, "tanker", True)

    tuning.apply(winner)

    assert (plans.settings_of(desk).title_weight, plans.settings_of(desk).blocklist) == (7, ("tanker",))


def test_a_desk_with_too_little_is_told_how_much_it_needs(desk, client, work):
    assert "greater than or equal to 1" in client.post(reverse("tuning"), {"minutes": 0}).text
    client.post(reverse("tuning"), {"minutes": 1})
    work()

    assert "Tuning needs 100 different labelled articles, and there are 0." in page(client)

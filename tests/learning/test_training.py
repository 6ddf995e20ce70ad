import pytest

from classifier import Settings
from newsdesk.articles.incoming import IncomingArticle
from newsdesk.core import jobs, running
from newsdesk.core.models import Job
from newsdesk.learning import plans, training
from newsdesk.learning.quality import quality_of
from newsdesk.learning.training import queue_training, train_version
from newsdesk.review.decisions import Verdict, decide
from newsdesk.suggesting import shown
from newsdesk.suggesting.advice import Adviser
from newsdesk.taxonomy.tree import tree_of
from tests.learning.archives import file_about, receive_about, suggested_for
from tests.stories import BEATS


@pytest.mark.postgres
def test_the_first_version_goes_live_and_waiting_articles_get_suggestions(desk, archive, admin, client_of, work):
    [waiting] = receive_about(desk, BEATS["wind"], 1)

    client_of(admin).post("/manage/models/train/")
    work()

    assert desk.jobs.get(name="train").message == "Version 1 is now live."
    assert [each.category.name for each in shown.show_current(waiting, tree_of(desk)).suggestions] == ["Wind"]


def test_editors_corrections_change_what_the_retrained_model_suggests(desk, categories, trained, editor, work):
    # The archive says that pipelines are gas. This desk's editors file sabotaged ones under markets.
    words = "pipeline terminal sabotage insurers premiums"
    assert suggested_for(desk, words) == ["Gas"]
    articles = receive_about(desk, words, 15)
    work()
    for article in articles:
        seen = shown.show_current(article, tree_of(desk)).set_id
        corrected = Verdict(article.pk, article.version, [categories.markets.key], suggestion_set_id=seen)
        assert decide(desk, corrected, editor).corrections

    queue_training(desk)
    work()

    assert suggested_for(desk, words) == ["Markets"]
    assert suggested_for(desk, BEATS["gas"]) == ["Gas"]


def test_a_blocked_word_leaves_the_rules(desk, categories, trained):
    word = Adviser(desk).version.model.rules(categories.oil.key)[0].words[0]
    plans.set_blocked(desk, word.upper(), True)

    assert train_version(desk).version.is_live
    assert not [rule for rule in Adviser(desk).version.model.rules(categories.oil.key) if word in rule.text({})]


def test_with_nothing_to_learn_from_the_run_says_so(desk, work):
    job = queue_training(desk)
    work()

    job.refresh_from_db()
    assert (job.state, job.message[:32]) == (Job.State.FAILED, "There is nothing to learn from y")


def test_runs_share_one_lane(desk, archive):
    assert queue_training(desk) == queue_training(desk)

    training.train_now(desk)

    assert list(desk.jobs.filter(name="train").values_list("state", flat=True)) == [Job.State.DONE]


def test_a_command_waits_for_the_run_that_is_under_way(desk, archive, monkeypatch):
    under_way, said = running.claim(queue_training(desk).pk), []
    monkeypatch.setattr(training.time, "sleep", lambda seconds: under_way.perform())

    report = training.train_now(desk, lambda share, message: said.append(message))

    assert said[0] == "Waiting for the run that is under way"
    assert report.version.number == 2


def test_a_cancelled_run_stops_and_stores_nothing(desk, archive):
    run = running.claim(queue_training(desk).pk)
    jobs.cancel(run.job)
    # The heartbeat would notice within a second.
    run.watcher = lambda share, message: share > 0.3 and run._cancelled.set()

    run.perform()

    assert desk.jobs.get().state == Job.State.CANCELLED
    assert not desk.model_versions.exists()


def test_progress_only_goes_forward(desk, categories, trained):
    file_about(desk, BEATS["oil"], [categories.oil], 50)
    file_about(desk, "football league striker", [], 10, rejected=True)
    shares = []

    train_version(desk, lambda share, message: shares.append(round(share, 6)))

    assert shares == sorted(shares)
    assert len(set(shares)) > 10


def test_rejections_teach_what_is_not_for_this_desk(desk, archive):
    sport = "football league striker penalty"
    texts = [IncomingArticle(body=sport), IncomingArticle(body=BEATS["oil"])]
    file_about(desk, sport, [], 9, rejected=True)
    train_version(desk)
    assert Adviser(desk).version.relevance is None

    file_about(desk, sport, [], 6, rejected=True)
    report = train_version(desk)

    flagged, ours = Adviser(desk).advise(texts)
    assert set(flagged.off_topic.words) <= set(sport.split())
    assert ours.off_topic is None
    assert report.version.example_count == len(archive)


def test_quality_follows_merges(desk, categories, trained):
    categories.gas.merged_into = categories.oil
    categories.gas.save()

    quality = quality_of(desk)

    assert {tree_of(desk).nodes[key].name: each.examples for key, each in quality.items()} == {
        "Oil": 24, "Wind": 12, "Solar": 12, "Markets": 12,
    }  # fmt: skip
    assert quality[categories.wind.key].label == "Good"


def test_only_changed_settings_are_stored_so_that_better_defaults_reach_every_desk(desk):
    plans.save_settings(desk, Settings(language="de", preference="miss_less"))

    assert plans.plan_of(desk).settings == {"preference": "miss_less"}
    assert plans.settings_of(desk) == Settings(language="de", preference="miss_less")

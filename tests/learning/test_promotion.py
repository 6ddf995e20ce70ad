import random
from dataclasses import replace

import pytest

import classifier
from newsdesk.articles.models import Article
from newsdesk.learning import plans, promotion, trials
from newsdesk.learning.alerts import alerts_for
from newsdesk.learning.examples import desk_examples
from newsdesk.learning.training import train_version
from newsdesk.review.decisions import Verdict, decide
from newsdesk.review.models import Method
from newsdesk.suggesting import shown, versions
from newsdesk.suggesting.models import ModelFile
from newsdesk.taxonomy.tree import tree_of
from tests.learning.archives import file_about, file_beats, receive_about, suggested_for
from tests.stories import BEATS
from tests.tree_changes import change


def live_number(desk):
    return desk.model_versions.get(is_live=True).number


def unseen_articles(desk, version):
    corpus = desk_examples(desk)
    return [corpus.origins[row].article_id for row in trials.unseen_rows(desk, corpus, version.report.last_decision_id)]


def block_everything(desk):
    plans.save_settings(desk, replace(plans.settings_of(desk), blocklist=tuple(" ".join(BEATS.values()).split())))


def test_a_candidate_is_tested_on_articles_that_neither_saw_and_then_learns_them(
    desk, categories, archive, trained, monkeypatch
):
    new = file_beats(desk, categories, each=24, method=Method.SINGLE)
    taught, train = [], classifier.train
    monkeypatch.setattr(classifier, "train", lambda examples, *rest: taught.append(examples) or train(examples, *rest))

    report = train_version(desk)

    stand_in, final = ({example.document.title for example in examples} for examples in taught)
    assert final - stand_in == {decision.article.title for decision in new[60:]}
    assert (report.compared.held_out, report.version.example_count) == (60, len(archive) + len(new))
    assert live_number(desk) == 2


def test_a_careless_bulk_filing_does_not_go_live(desk, categories, trained):
    for beat in "oil", "gas", "wind":
        file_about(desk, BEATS[beat], [categories.markets], 50, Method.BULK)
    file_beats(desk, categories, each=10, method=Method.SINGLE)

    report = train_version(desk)

    assert (report.compared.held_out, report.compared.clearly_worse, live_number(desk)) == (50, True, 1)
    assert report.outcome.startswith("Version 2 did not go live, because it is clearly worse than version 1")
    [alert] = alerts_for(desk)
    assert alert.text == f"Version 2 did not go live, because it is clearly worse. {report.compared.sentence}"
    assert suggested_for(desk, BEATS["oil"]) == ["Oil"]


def test_an_import_whose_labels_are_mixed_up_does_not_go_live(desk, categories, trained, admin, client_of):
    beats, chance = list(BEATS), random.Random(0)
    for _ in range(120):
        file_about(desk, BEATS[chance.choice(beats)], [getattr(categories, chance.choice(beats))], 1, Method.IMPORTED)

    compared = train_version(desk).compared

    assert (compared.difference > -compared.margin, compared.has_lost_ground, live_number(desk)) == (True, True, 1)
    assert "Score on older articles" in client_of(admin).get("/manage/models/").text


def test_a_desk_that_changes_its_habits_gets_a_version_that_follows(desk, categories, trained):
    file_about(desk, BEATS["gas"], [categories.oil], 100)

    compared = train_version(desk).compared

    assert (compared.on_older.clearly_worse, compared.clearly_better, live_number(desk)) == (True, True, 2)


def test_retiring_the_easiest_category_does_not_hold_back_the_next_version(desk, categories):
    file_about(desk, BEATS["markets"], [categories.markets], 200)
    for category in categories.oil, categories.gas, categories.wind:
        file_about(desk, BEATS["oil"], [category], 20)
    train_version(desk)
    change(desk, "retire", categories.markets)

    assert train_version(desk).version.is_live


def test_with_few_new_articles_cross_validated_scores_are_compared(desk, categories, trained):
    file_about(desk, BEATS["oil"], [categories.oil], 49)
    report = train_version(desk)
    assert (report.compared.held_out, live_number(desk)) == (0, 2)

    block_everything(desk)
    report = train_version(desk)
    assert (report.compared.held_out, report.compared.clearly_worse, live_number(desk)) == (0, True, 2)


@pytest.mark.postgres
def test_bulk_copied_revised_and_duplicated_articles_are_never_tested_on(desk, categories, archive, trained):
    honest = file_about(desk, BEATS["oil"], [categories.oil], 50)
    file_about(desk, BEATS["oil"], [categories.oil], 2, Method.BULK)
    file_about(desk, BEATS["oil"], [categories.oil], 2, Method.COPIED)
    decide(desk, Verdict(archive[0].article_id, archive[0].article.version, [categories.gas.key]), None)
    [copy_of_old] = file_about(desk, BEATS["oil"], [categories.oil], 1)
    Article.objects.filter(pk=copy_of_old.article_id).update(duplicate_of=archive[1].article_id)
    assert unseen_articles(desk, trained) == [decision.article_id for decision in honest]

    Article.objects.filter(pk=honest[1].article_id).update(duplicate_of=honest[0].article_id)
    assert unseen_articles(desk, trained) == []


def test_the_live_model_is_judged_under_todays_tree(desk, categories, trained):
    file_beats(desk, categories, each=10, method=Method.SINGLE)
    categories.gas.merged_into = categories.oil
    categories.gas.save()

    assert train_version(desk).compared.live.score > 0.95


def test_an_admin_can_promote_a_version_that_was_held_back(desk, trained, admin, client_of):
    block_everything(desk)
    held = train_version(desk).version

    client_of(admin).post(f"/manage/models/{held.pk}/live/")

    assert (live_number(desk), plans.plan_of(desk).promotion_paused, alerts_for(desk)) == (2, False, [])


@pytest.mark.postgres
def test_a_rollback_pauses_automatic_promotion_until_it_is_resumed(desk, trained, admin, client_of, work):
    train_version(desk)
    [waiting] = receive_about(desk, BEATS["oil"], 1)
    work()

    client_of(admin).post(f"/manage/models/{trained.pk}/live/")
    work()

    assert waiting.suggestion_sets.get(is_current=True).model_version == trained
    assert "a rollback has paused automatic promotion" in train_version(desk).outcome
    assert live_number(desk) == 1
    client_of(admin).post("/manage/models/resume/")
    assert [alert.text for alert in alerts_for(desk)] == [
        "Version 3 is not live, and waits for an admin to promote it."
    ]
    assert train_version(desk).version.is_live


def test_a_comparison_with_a_version_that_no_longer_serves_promotes_nothing(desk, trained, admin):
    block_everything(desk)
    held = train_version(desk).version
    plans.save_settings(desk, classifier.Settings())

    report = train_version(desk, lambda share, message: share > 0.5 and promotion.put_live(held, admin))

    assert report.outcome == "Version 3 did not go live, because version 2 took over while it was being trained."


def test_admins_are_told_of_damage_and_the_next_run_mends_it(desk, trained, admin, client_of):
    damaged = train_version(desk).version
    ModelFile.objects.filter(pk=damaged.pk).update(categories=b"debris")

    assert suggested_for(desk, BEATS["oil"]) == ["Oil"]
    assert "Version 2 is damaged, and version 1 serves in its place." in client_of(admin).get("/manage/").text
    assert client_of(admin).post(f"/manage/models/{damaged.pk}/live/").status_code == 422
    assert train_version(desk).version.is_live
    assert alerts_for(desk) == []


def test_admins_are_told_when_the_version_that_they_rolled_back_to_is_damaged(desk, trained, admin):
    train_version(desk)
    promotion.put_live(trained, admin)
    ModelFile.objects.filter(pk=trained.pk).update(categories=b"debris")
    versions._load.cache_clear()

    assert suggested_for(desk, BEATS["oil"]) == ["Oil"]
    assert alerts_for(desk)[0].text.startswith("Version 1 is damaged, and version 2 serves in its place.")


def test_pruning_keeps_history_and_something_to_roll_back_to(desk, categories, trained, editor, admin, client_of, work):
    [article] = receive_about(desk, BEATS["oil"], 1)
    work()
    seen = shown.show_current(article, tree_of(desk)).set_id
    decision = decide(desk, Verdict(article.pk, article.version, [categories.oil.key], suggestion_set_id=seen), editor)
    model = versions.load(trained).model
    for number in range(2, 13):
        version = versions.store_version(desk, model, example_count=1)
        if number <= 4:
            versions.go_live(version)

    promotion.prune(desk)

    assert sorted(ModelFile.objects.values_list("version__number", flat=True)) == [2, 3, 4, 8, 9, 10, 11, 12]
    decision.refresh_from_db()
    assert (decision.model_version, decision.suggestion_set.suggestions.count()) == (trained, 1)
    assert "No longer kept" in client_of(admin).get(f"/manage/models/{trained.pk}/").text
    assert client_of(admin).post(f"/manage/models/{trained.pk}/live/").status_code == 422

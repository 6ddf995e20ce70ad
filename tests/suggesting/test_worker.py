from datetime import timedelta

import pytest
from django.utils import timezone

from newsdesk.articles.models import Article, SuggestionRequest
from newsdesk.articles.pending import request_suggestions
from newsdesk.suggesting import shown, versions, worker
from newsdesk.suggesting.advice import Adviser
from newsdesk.suggesting.models import ModelFile
from newsdesk.taxonomy.tree import tree_of
from tests.stories import story_about

pytestmark = pytest.mark.postgres


def suggested_for(article):
    return [suggestion.category.path for suggestion in shown.show_current(article, tree_of(article.desk)).suggestions]


def version_behind(article):
    return article.suggestion_sets.get(is_current=True).model_version.number


@pytest.fixture
def next_version(desk, live_model):
    def promoted():
        version = versions.store_version(desk, versions.load(live_model).model, example_count=1)
        versions.go_live(version)
        return version

    return promoted


def test_a_new_article_gets_suggestions_with_rules(desk, live_model, new_article, work):
    article = new_article(*story_about("wind"))
    work()

    [suggestion] = shown.show_current(article, tree_of(desk)).suggestions
    assert suggestion.category.path == "Power > Wind"
    assert "mentions" in suggestion.rule.text
    assert not SuggestionRequest.objects.exists()


def test_an_article_that_came_before_any_model_is_suggested_for_once_there_is_one(request, new_article, work):
    article = new_article(*story_about("oil"))
    work()
    assert not article.suggestion_sets.exists()

    request.getfixturevalue("live_model")
    work()
    assert suggested_for(article) == ["Fuels > Oil"]


def test_a_new_model_waits_for_an_editor_to_let_go(editor, next_version, new_article, work):
    held, free = new_article(*story_about("oil")), new_article(*story_about("gas"))
    work()
    Article.objects.filter(pk=held.pk).update(claimed_by=editor, claimed_until=timezone.now() + timedelta(minutes=5))
    next_version()
    work()
    assert (version_behind(held), version_behind(free)) == (1, 2)

    Article.objects.update(claimed_until=None)
    SuggestionRequest.objects.update(due=timezone.now())
    work()
    assert version_behind(held) == 2
    assert held.suggestion_sets.count() == 1


def test_a_judged_set_is_kept_as_it_was_shown(categories, next_version, new_article, file_under, work):
    article = new_article(*story_about("oil"))
    work()
    decision = file_under(article, categories.gas, suggestion_set_id=article.suggestion_sets.get().pk)
    next_version()
    request_suggestions([article.pk])
    work()

    assert (decision.corrections, decision.model_version.number, version_behind(article)) == (2, 1, 1)


def test_an_article_that_the_classifier_fails_on_holds_up_no_other(live_model, new_article, work, monkeypatch):
    predict = Adviser.predict

    def failing(self, articles):
        if any(article.title == "Poison" for article in articles):
            raise ZeroDivisionError
        return predict(self, articles)

    monkeypatch.setattr(Adviser, "predict", failing)
    before, poison, after = new_article(*story_about("oil")), new_article("Poison"), new_article(*story_about("gas"))
    work()

    assert (suggested_for(before), suggested_for(after)) == (["Fuels > Oil"], ["Fuels > Gas"])
    assert "ZeroDivisionError" in poison.suggestion_sets.get().failure


def test_an_article_that_keeps_killing_workers_is_given_up_alone(live_model, new_article, work):
    killer, bystander = new_article(*story_about("oil")), new_article(*story_about("gas"))
    SuggestionRequest.objects.filter(article=killer).update(attempts=worker.MAX_TRIES)
    work()

    assert killer.suggestion_sets.get().failure
    assert suggested_for(bystander) == ["Fuels > Gas"]


def test_advice_is_dropped_if_the_request_was_renewed_meanwhile(live_model, new_article, monkeypatch):
    article, advise = new_article(*story_about("oil")), Adviser.advise

    def interrupted(self, articles):
        request_suggestions([article.pk])
        return advise(self, articles)

    monkeypatch.setattr(Adviser, "advise", interrupted)
    assert worker.suggest_next_batch() == []
    assert SuggestionRequest.objects.count() == 1


def test_the_last_good_model_serves_when_the_live_one_is_damaged(next_version, new_article, work):
    damaged = next_version()
    ModelFile.objects.filter(version=damaged).update(categories=bytes(damaged.file.categories)[:-50])
    article = new_article(*story_about("solar"))
    work()

    damaged.refresh_from_db()
    assert (suggested_for(article), version_behind(article)) == (["Power > Solar"], 1)
    assert damaged.damage
    assert not damaged.is_live

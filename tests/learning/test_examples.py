from datetime import timedelta

import pytest
from django.utils import timezone

from newsdesk.articles.models import Article, Status
from newsdesk.learning.examples import desk_examples
from newsdesk.review.decisions import amend, undo
from newsdesk.review.models import Decision, Method, RuledOut
from newsdesk.taxonomy.models import Category
from tests.learning.archives import file_about


def by_article(desk, **options):
    corpus = desk_examples(desk, **options)
    return {origin.article_id: example for origin, example in zip(corpus.origins, corpus.examples, strict=True)}


@pytest.mark.postgres
def test_only_peoples_standing_decisions_teach(desk, other_desk, categories, new_article, file_under):
    kept = [file_under(new_article(), categories.oil, method=m) for m in Method if m != Method.AUTOMATIC]
    new_article()
    file_under(new_article(), categories.oil, method=Method.AUTOMATIC)
    file_under(new_article(), rejected=True)
    file_under(new_article(desk=other_desk))
    undo(desk, [file_under(new_article(), categories.oil).pk], None)
    Article.objects.filter(pk=file_under(new_article(), categories.oil).article_id).update(status=Status.WITHDRAWN)

    assert list(by_article(desk)) == [decision.article_id for decision in kept]


def test_a_revised_decision_teaches_in_place_of_the_first(desk, categories, new_article, file_under):
    article = new_article("Title", "Body", source="AFP")
    file_under(article, categories.oil)
    file_under(article, categories.gas, categories.markets)

    [example] = desk_examples(desk).examples

    assert example.categories == {categories.gas.key, categories.markets.key}
    assert (example.document.title, example.document.body, example.document.source) == ("Title", "Body", "AFP")


def test_merges_are_followed_and_retired_categories_left_out(desk, categories, new_article, file_under):
    file_under(new_article(), categories.gas, categories.wind)
    categories.gas.merged_into, categories.wind.retired = categories.oil, True
    categories.gas.save()
    categories.wind.save()

    corpus = desk_examples(desk)

    assert corpus.examples[0].categories == {categories.oil.key}
    assert corpus.examples[0].unknown == {categories.power.key}
    assert {category.name for category in corpus.categories} == {"Fuels", "Oil", "Power", "Solar", "Markets"}


@pytest.mark.postgres
def test_an_older_decision_is_no_evidence_against_a_new_category(desk, categories, new_article, file_under):
    unasked, ruled_out, amended = (file_under(new_article(), categories.oil) for _ in range(3))
    hydrogen, nuclear = (Category.objects.create(desk=desk, name=name) for name in ("Hydrogen", "Nuclear"))
    later = file_under(new_article(), nuclear)
    RuledOut.objects.create(article=ruled_out.article, category=hydrogen)
    amendment = file_under(amended.article, categories.oil, hydrogen, method=Method.AMENDED)
    Decision.objects.filter(pk=amendment.pk).update(judged_in_full=amended.created)

    examples = by_article(desk)

    assert examples[unasked.article_id].unknown == {hydrogen.key, nuclear.key}
    assert examples[ruled_out.article_id].unknown == {nuclear.key}
    assert examples[amended.article_id].categories == {categories.oil.key, hydrogen.key}
    # One set for all such articles: half a million of their own would take gigabytes.
    assert examples[amended.article_id].unknown is examples[unasked.article_id].unknown
    assert examples[later.article_id].unknown == set()


def test_a_new_category_inherits_the_past_of_one_merged_into_it(desk, categories, new_article, file_under):
    file_under(new_article(), categories.markets)
    other = file_under(new_article(), categories.oil)
    tomorrow = timezone.now() + timedelta(days=1)
    categories.markets.merged_into = Category.objects.create(desk=desk, name="Trading", created=tomorrow)
    categories.markets.save()

    assert by_article(desk)[other.article_id].unknown == set()


def test_an_archive_says_nothing_about_a_category_that_it_never_uses(desk, categories, new_article, file_under, admin):
    imported = file_under(new_article(), categories.oil, method=Method.IMPORTED)
    file_under(new_article(), categories.gas, method=Method.IMPORTED)
    reviewed = file_under(new_article(), categories.wind)
    amended = file_under(new_article(), categories.gas, method=Method.IMPORTED)
    amend(desk, amended, [categories.oil.key], Article.objects.get(pk=amended.article_id).version, admin)

    examples = by_article(desk)

    assert examples[imported.article_id].unknown == examples[amended.article_id].unknown == {categories.wind.key}
    assert examples[reviewed.article_id].unknown == set()


def test_duplicates_share_a_group(desk, categories, new_article, file_under):
    text = "Crude stocks fell for a third week as refineries on the coast came back from their spring repairs."
    for article in new_article("Stocks fall", text), new_article("Stocks fall", text), new_article():
        file_under(article, categories.oil)

    first, copy, other = (example.group for example in desk_examples(desk).examples)

    assert first == copy != other


def test_past_the_limit_a_rare_category_keeps_its_old_examples(desk, categories):
    rare = file_about(desk, "gusts", [categories.wind], 3)
    common = file_about(desk, "crude", [categories.oil], 40)

    assert list(by_article(desk, limit=20)) == [decision.article_id for decision in rare + common[-17:]]


def test_fewer_long_articles_are_taken(desk, categories, new_article, file_under, monkeypatch):
    monkeypatch.setattr("newsdesk.learning.examples.MAX_CHARACTERS", 3500)
    for _ in range(6):
        file_under(new_article(body="crude " * 166), categories.oil)

    assert len(desk_examples(desk).examples) == 3

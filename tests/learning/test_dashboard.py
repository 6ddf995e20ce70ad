from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from newsdesk.articles.models import Article, Source
from newsdesk.learning import results, tallying, tasks
from newsdesk.learning.results import Period, Totals
from newsdesk.review.decisions import Verdict, decide, undo
from newsdesk.review.models import Decision, Method
from newsdesk.taxonomy.tree import tree_of
from tests.learning.archives import receive_about
from tests.stories import BEATS


@pytest.fixture
def review(desk, trained, editor, work):
    """Files an article for which Oil was suggested."""
    articles = iter(receive_about(desk, BEATS["oil"], 8))
    work()

    def decide_next(*categories, method=Method.SINGLE, article=None, **verdict):
        article = Article.objects.get(pk=(article or next(articles)).pk)
        seen = article.suggestion_sets.get(is_current=True).pk
        keys = [category.key for category in categories]
        return decide(
            desk, Verdict(article.pk, article.version, keys, suggestion_set_id=seen, **verdict), editor, method
        )

    return decide_next


def totals(desk, days=30):
    tallying.catch_up(desk)
    return results.overall(desk, Period.up_to_today(desk, days))


@pytest.mark.postgres
def test_only_single_decisions_judge_the_suggestions(desk, categories, trained, review, admin, client_of):
    afp = Source.objects.create(desk=desk, name="<b>AFP</b>", folded_name="afp")
    review(categories.oil)
    review(categories.oil, categories.markets)
    Article.objects.filter(pk=review(categories.gas).article_id).update(source=afp)
    review(categories.oil, method=Method.BULK)
    review(categories.oil, method=Method.AUTOMATIC)
    review(rejected=True)

    page = client_of(admin).get("/manage/")

    expected = Totals(reviewed=5, judged=3, unchanged=1, corrections=3)
    assert (page.context["totals"], page.context["queue"].waiting) == (expected, 2)
    assert expected.corrections_per_100 == 100
    assert list(page.context["versions"]) == [(trained, expected)]
    assert dict(page.context["sources"]) == {"": Totals(4, 2, 1, 1), "<b>AFP</b>": Totals(1, 1, 0, 2)}
    corrected = {node.name: (tally.right, tally.wrong, tally.missed) for node, tally in page.context["corrected"]}
    assert corrected == {"Oil": (2, 1, 0), "Gas": (0, 0, 1), "Markets": (0, 0, 1)}
    assert page.text.count("<svg") == 4
    assert "<b>AFP" not in page.text


@pytest.mark.postgres
def test_tallies_follow_a_revision_and_an_undo_on_a_later_day(desk, categories, review):
    first = review(categories.oil)
    Decision.objects.filter(pk=first.pk).update(created=timezone.now() - timedelta(days=3))
    assert (totals(desk), totals(desk, days=1)) == (Totals(1, 1, 1, 0), Totals())

    revised = review(categories.gas, article=first.article)
    assert totals(desk) == totals(desk, days=1) == Totals(1, 1, 0, 2)

    undo(desk, [revised.pk], None)
    review(categories.oil, categories.wind, article=first.article, method=Method.AMENDED)
    assert (totals(desk), totals(desk, days=1)) == (Totals(1, 1, 1, 0), Totals())


def test_days_are_the_desks_own(desk, categories, review):
    late = datetime(2026, 3, 1, 23, 30, tzinfo=UTC)
    Decision.objects.filter(pk=review(categories.oil).pk).update(created=late)

    for zone, expected in ("UTC", [1, 0]), ("Asia/Tokyo", [0, 1]):
        desk.time_zone = zone
        tallying.catch_up(desk)
        points = results.over_time(desk, Period(late.date() + timedelta(1), 2))
        assert [point.totals.reviewed for point in points] == expected


def test_a_merged_category_counts_as_its_target(desk, categories, review):
    review(categories.oil, categories.wind)
    review(categories.oil, categories.solar)
    categories.solar.merged_into = categories.wind
    categories.solar.save()
    tallying.catch_up(desk)

    assert results.by_category(desk, Period.up_to_today(desk, 7), tree_of(desk))[categories.wind.key].missed == 2


@pytest.mark.parametrize(("days", "points"), [("7", 7), ("364", 52), ("soon", 30)])
def test_each_period_ends_with_todays_queue(desk, categories, review, admin, client_of, days, points):
    tasks.count_decisions()
    review(categories.oil)

    drawn = client_of(admin).get("/manage/", {"days": days}).context["points"]

    assert (len(drawn), drawn[-1].totals.reviewed, drawn[-1].waiting) == (points, 1, 7)


def test_a_desk_with_no_model_still_charts_its_reviews(categories, new_article, file_under, admin, client_of):
    file_under(new_article(), categories.oil)

    page = client_of(admin).get("/manage/")

    assert page.context["totals"] == Totals(reviewed=1)
    assert "There is no model yet" in page.text

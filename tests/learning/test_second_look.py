import pytest

from newsdesk.articles.models import Article
from newsdesk.learning import second_look
from newsdesk.learning.training import train_version
from newsdesk.review.models import Decision, Method
from newsdesk.taxonomy.tree import tree_of
from tests.learning.archives import file_about, file_beats
from tests.stories import BEATS
from tests.tree_changes import change

SETTLE = "/manage/second-look/settle/"


@pytest.fixture
def slip(desk, categories):
    """An oil story that was filed under wind."""
    file_beats(desk, categories, each=40)
    [decision] = file_about(desk, BEATS["oil"], [categories.wind], 1)
    train_version(desk)
    return decision


@pytest.fixture
def twins(new_article, file_under):
    def file_copies(*categories):
        articles = [new_article() for _ in categories]
        Article.objects.filter(pk__in=[each.pk for each in articles[1:]]).update(duplicate_of=articles[0])
        return [file_under(article, category) for article, category in zip(articles, categories, strict=True)]

    return file_copies


def doubted(desk):
    return second_look.doubted(desk, tree_of(desk))


def disagreeing(desk, before=None):
    found, older = second_look.disagreements(desk, tree_of(desk), before)
    return [sorted(group.decision_ids) for group in found], older


def filed_under(decision):
    return list(decision.article.filings.values_list("category__name", flat=True))


@pytest.mark.postgres
def test_a_slip_is_doubted_and_can_be_put_right(desk, categories, slip, admin, client_of):
    [doubt] = doubted(desk)
    assert (doubt.decision_id, [node.name for node in doubt.proposed]) == (slip.pk, ["Oil"])
    fix = {"decision": slip.pk, "category": categories.oil.key, "amend": ""}

    client_of(admin).post(SETTLE, fix)

    assert (filed_under(slip), doubted(desk)) == (["Oil"], [])
    assert Decision.objects.get(article=slip.article, is_current=True).judged_in_full == slip.created
    assert client_of(admin).post(SETTLE, fix).status_code == 422


def test_a_decision_that_was_let_stand_is_not_doubted_by_later_versions(desk, slip, admin, outsider, client_of):
    client_of(outsider).post(SETTLE, {"decision": slip.pk})
    assert doubted(desk)

    client_of(admin).post(SETTLE, {"decision": slip.pk})
    train_version(desk)

    assert (filed_under(slip), doubted(desk)) == (["Wind"], [])


def test_a_merge_settles_a_doubt(desk, categories, slip):
    categories.wind.merged_into = categories.oil
    categories.wind.save()

    assert doubted(desk) == []


@pytest.mark.postgres
def test_near_duplicates_that_differ_can_be_filed_alike(desk, categories, twins, admin, client_of):
    twins(categories.oil, categories.oil)
    group = twins(categories.oil, categories.gas, categories.oil)
    ids = [decision.pk for decision in group]
    assert disagreeing(desk) == ([ids], None)

    client_of(admin).post(SETTLE, {"decision": ids, "align": ids[0]})

    assert [filed_under(decision) for decision in group] == [["Oil"]] * 3
    assert Decision.objects.filter(method=Method.COPIED).count() == 1
    assert disagreeing(desk) == ([], None)


def test_filing_alike_leaves_retired_categories_where_they_are(desk, categories, twins, file_under, admin):
    first, second = twins(categories.oil, categories.gas)
    right = file_under(first.article, categories.oil, categories.wind)
    wrong = file_under(second.article, categories.gas, categories.solar)
    change(desk, "retire", categories.power)

    second_look.align(desk, [right.pk, wrong.pk], right.pk, admin)

    assert (sorted(filed_under(right)), sorted(filed_under(wrong))) == (["Oil", "Wind"], ["Oil", "Solar"])


def test_a_colleagues_later_decision_is_never_overwritten(categories, twins, file_under, admin, client_of):
    first, second = twins(categories.oil, categories.gas)
    file_under(second.article, categories.wind)

    answer = client_of(admin).post(SETTLE, {"decision": [first.pk, second.pk], "align": first.pk})

    assert (answer.status_code, filed_under(second)) == (422, ["Wind"])


def test_differences_that_were_let_stand_or_merged_away_are_left_out(desk, categories, twins, admin, client_of):
    kept = twins(categories.oil, categories.gas)
    twins(categories.wind, categories.solar)
    categories.solar.merged_into = categories.wind
    categories.solar.save()

    client_of(admin).post(SETTLE, {"decision": [decision.pk for decision in kept]})

    assert disagreeing(desk) == ([], None)


def test_older_near_duplicates_are_a_page_away(desk, categories, twins, monkeypatch):
    monkeypatch.setattr(second_look, "DUPLICATES_AT_ONCE", 2)
    groups = [[decision.pk for decision in twins(categories.oil, categories.gas)] for _ in range(3)]

    newest, older = disagreeing(desk)

    assert newest == [groups[2], groups[1]]
    assert disagreeing(desk, older) == ([groups[0]], None)

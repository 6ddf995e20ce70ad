import pytest

from newsdesk.review.models import Decision, Method


@pytest.fixture
def article(new_article, categories):
    return new_article(external_id="a-1")


@pytest.fixture
def decide(api, article):
    return lambda **decision: api.post(f"articles/{article.key}/decision", decision)


def test_a_decision_is_recorded_once_in_the_users_name(decide, editor):
    for _ in range(2):
        answer = decide(categories=["markets", "fuels > OIL", "Fuels"]).json()
    assert (answer["status"], answer["categories"]) == ("reviewed", ["Markets", "Fuels > Oil"])
    assert Decision.objects.get().user == editor


@pytest.mark.parametrize(("decision", "status"), [({"rejected": True}, "rejected"), ({"categories": []}, "reviewed")])
def test_an_article_can_be_rejected_or_filed_under_nothing(decide, decision, status):
    assert decide(**decision).json()["status"] == status


def test_a_persons_decision_is_replaced_only_by_a_caller_who_saw_it(decide, article, file_under, categories):
    file_under(article, categories.oil)
    assert decide(categories=["gas"]).status_code == 409
    assert decide(categories=["gas"], article_version=1).status_code == 409
    assert decide(categories=["gas"], article_version=2).json()["category_codes"] == ["gas"]


def test_confirming_an_auto_filed_article_makes_it_reviewed(decide, article, file_under, categories):
    file_under(article, categories.oil, user=None, method=Method.AUTOMATIC)
    assert decide(categories=["oil"]).json()["status"] == "reviewed"


@pytest.mark.parametrize(
    ("decision", "reason"),
    [
        ({}, "Send either"),
        ({"categories": ["oil"], "rejected": True}, "Send either"),
        ({"category": "oil"}, "category: Extra inputs"),
        ({"categories": ["Sport"]}, "no category “Sport”"),
        ({"categories": ["wind"]}, "is retired"),
    ],
)
def test_an_unclear_decision_is_refused(decide, categories, decision, reason):
    categories.wind.retired = True
    categories.wind.save()
    answer = decide(**decision)
    assert (answer.status_code, Decision.objects.count()) == (422, 0)
    assert reason in answer.json()["detail"]


def test_a_withdrawn_article_cannot_be_decided(decide, new_article):
    new_article(external_id="a-1", withdrawn=True)
    assert decide(categories=["oil"]).status_code == 409

import pytest
from scipy.stats import binomtest

from newsdesk.articles.models import Article
from newsdesk.articles.pending import request_suggestions
from newsdesk.review import auto_filing
from newsdesk.review.auto_filing_evidence import Evidence, evidence_of, lower_bound
from newsdesk.review.decisions import undo
from newsdesk.review.models import AutoFiling, Decision, Method
from tests.stories import story_about

pytestmark = pytest.mark.postgres


@pytest.fixture
def oil_stories(live_model, new_article, work):
    def suggested(count):
        articles = [new_article(*story_about("oil")) for _ in range(count)]
        work()
        return list(Article.objects.filter(pk__in=[article.pk for article in articles]))

    return suggested


@pytest.fixture
def judge(file_under):
    def confirm(articles, category, method=Method.SINGLE):
        for article in articles:
            file_under(article, category, method=method, suggestion_set_id=article.suggestion_sets.get().pk)

    return confirm


@pytest.fixture
def turned_on(desk, admin, client_of, categories, oil_stories, judge, monkeypatch):
    monkeypatch.setattr(auto_filing, "SAMPLE_SHARE", 0)
    judge(oil_stories(30), categories.oil)
    assert client_of(admin).post("/manage/auto-filing/on/", {"level": "0.9"}).status_code == 302


def test_nothing_is_filed_until_an_admin_turns_it_on(categories, oil_stories, judge):
    judge(oil_stories(30), categories.oil)

    assert oil_stories(1)[0].status == "waiting"


def test_a_certain_article_is_filed_and_an_uncertain_one_waits(turned_on, categories, oil_stories, new_article):
    vague = new_article("A quiet day", "Officials spoke of little.")
    [certain] = oil_stories(1)

    vague.refresh_from_db()
    assert (certain.status, vague.status) == ("auto_filed", "waiting")
    assert certain.decisions.get().categories == [categories.oil.key]


def test_a_reopened_article_stays_with_the_editors(turned_on, desk, editor, oil_stories, work):
    [article] = oil_stories(1)
    undo(desk, [article.decisions.get().pk], editor)
    work()

    article.refresh_from_db()
    assert article.status == "waiting"


def test_bulk_decisions_are_no_evidence(desk, admin, client_of, categories, oil_stories, judge):
    judge(oil_stories(30), categories.oil, Method.BULK)

    assert evidence_of(desk).outcomes == []
    assert client_of(admin).post("/manage/auto-filing/on/", {"level": "0.9"}).status_code == 422


def test_a_spot_check_goes_to_an_editor_for_good(turned_on, oil_stories, work, monkeypatch):
    monkeypatch.setattr(auto_filing, "SAMPLE_SHARE", 1)
    [article] = oil_stories(1)
    monkeypatch.setattr(auto_filing, "SAMPLE_SHARE", 0)
    request_suggestions([article.pk])
    work()

    article.refresh_from_db()
    assert auto_filing.is_spot_check(article)


def test_it_pauses_when_spot_checks_fall_short(
    turned_on, admin, client_of, categories, oil_stories, judge, monkeypatch
):
    monkeypatch.setattr(auto_filing, "SAMPLE_SHARE", 1)
    judge(oil_stories(3), categories.gas)
    monkeypatch.setattr(auto_filing, "SAMPLE_SHARE", 0)

    assert oil_stories(1)[0].status == "waiting"
    assert AutoFiling.objects.get().pause_reason == "Editors changed 3 of the last 3 spot checks."
    assert "paused itself" in client_of(admin).get("/manage/auto-filing/").text
    assert not Decision.objects.filter(method=Method.AUTOMATIC).exists()


def test_the_offer_stops_where_the_bound_leaves_the_level():
    outcomes = [(0.99, True)] * 200 + [(0.7, True)] * 80 + [(0.7, False)] * 20
    evidence = Evidence(outcomes, recent=[-1, 0.7, 0.99, 0.99])

    assert (evidence.offer(0.98).certainty, evidence.offer(0.98).share_of_articles) == (0.99, 0.5)
    assert evidence.offer(0.9).share_of_articles == 0.75
    assert evidence.offer(0.99) is None


@pytest.mark.parametrize(("right", "judged"), [(1, 1), (94, 97), (1980, 2000)])
def test_the_bound_is_wilsons(right, judged):
    interval = binomtest(right, judged, alternative="greater").proportion_ci(0.95, "wilson")

    assert lower_bound(right, judged) == pytest.approx(interval.low)

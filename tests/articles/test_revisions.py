from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest
from django.utils import timezone

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import Outcome, receive
from newsdesk.articles.models import Article, Revision, Status, SuggestionRequest

DAM = (
    "The Halden dam opened on Monday after six years of work, and will supply power to 40,000 homes in the valley. "
    "Its operator said that the two turbines had passed their tests, and that a third would follow in the spring."
)
STRIKE = "Dock workers at the port of Varen walked out over pay on Friday, leaving nine tankers waiting at anchor."
STORY = IncomingArticle(title="Halden dam opens", body=DAM, external_id="w-1")
CORRECTED = replace(STORY, body=DAM.replace("40,000", "45,000"))
OTHER = IncomingArticle(title="Port strike", body=STRIKE, external_id="w-1")
NOTICE = IncomingArticle(external_id="w-1", withdrawn=True)
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)

pytestmark = pytest.mark.postgres


@pytest.fixture
def deliver(desk):
    return lambda *items, channel="wire": [receipt.outcome for receipt in receive(desk, channel, items)]


def happened(desk):
    return [kind.removeprefix("article.") for kind in desk.events.values_list("kind", flat=True) if "article." in kind]


@pytest.mark.parametrize(
    "later",
    [
        CORRECTED,
        replace(STORY, title="Power for the valley at last"),
        replace(STORY, body=f"{DAM}\n\n{STRIKE * 3}"),
        replace(STORY, body=DAM[:120]),
    ],
    ids=["corrected", "retitled", "extended", "cut"],
)
def test_a_new_version_revises_its_article_and_keeps_the_old_text(deliver, desk, later):
    assert deliver(STORY) + deliver(later) == [Outcome.ADDED, Outcome.REVISED]
    assert deliver(STORY, later) == [Outcome.UNCHANGED] * 2
    article = Article.objects.get()
    assert (article.title, article.body, article.version) == (later.title, later.body, 2)
    assert [revision.body for revision in article.revisions.all()] == [DAM]
    assert happened(desk) == ["received", "revised"]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("mark", ["wire_version", "updated", "published"])
def test_the_latest_version_wins_in_any_order(deliver, mark, together):
    versions = [
        replace(STORY, body=f"{DAM} Update {n}.", **{mark: n if mark == "wire_version" else NOON + timedelta(n)})
        for n in (1, 2, 3)
    ]
    for number, order in enumerate(permutations(versions)):
        for batch in [order] if together else [[version] for version in order]:
            deliver(*batch, channel=str(number))
    assert [(article.body[-2], article.revisions.count()) for article in Article.objects.all()] == [("3", 2)] * 6


def test_a_single_sentence_can_be_corrected(deliver):
    brief = replace(STORY, body="Output rose 2 percent.")
    corrected, other = replace(brief, body="Output rose 3 percent."), replace(brief, body="Tours start in May.")
    assert deliver(brief, corrected, other) == [Outcome.ADDED, Outcome.REVISED, Outcome.ADDED]


def test_a_higher_version_may_be_rewritten_entirely(deliver):
    deliver(replace(STORY, wire_version=1))
    assert deliver(replace(OTHER, wire_version=2)) == [Outcome.REVISED]


def test_different_stories_under_one_id_stay_apart_and_are_each_revised(deliver):
    assert deliver(STORY, OTHER) == [Outcome.ADDED] * 2
    assert deliver(OTHER, STORY, CORRECTED) == [Outcome.UNCHANGED, Outcome.UNCHANGED, Outcome.REVISED]
    assert [article.body for article in Article.objects.order_by("pk")] == [CORRECTED.body, STRIKE]


def test_a_daily_report_under_one_id_is_a_new_article_each_day(deliver):
    report = "Storage stood at {} percent on {}, the grid said, and prices {} by noon in quiet trade at the hub."
    monday = replace(STORY, title="Gas report", body=report.format(71, "Monday", "rose"), published=NOON)
    tuesday = replace(monday, body=report.format(69, "Tuesday", "fell"), published=NOON + timedelta(days=1))
    assert deliver(monday, tuesday) == [Outcome.ADDED] * 2


def test_a_feed_that_gives_every_story_one_id_adds_nothing_when_polled_again(deliver):
    items = [IncomingArticle(title=f"Story{n}", body="Read more", external_id="0") for n in range(40)]
    assert (set(deliver(*items)), set(deliver(*items))) == ({Outcome.ADDED}, {Outcome.UNCHANGED})


def test_failing_an_id_an_article_is_known_by_its_url_or_its_text(deliver):
    linked = replace(STORY, external_id="", url="https://grid.example/dam")
    assert deliver(linked, replace(linked, body=CORRECTED.body)) == [Outcome.ADDED, Outcome.REVISED]
    bare = replace(OTHER, external_id="")
    assert deliver(bare) + deliver(bare) == [Outcome.ADDED, Outcome.UNCHANGED]


def test_a_new_id_for_the_same_link_and_text_is_the_same_article(deliver):
    deliver(replace(STORY, url="https://grid.example/dam"))
    assert deliver(replace(STORY, url="https://grid.example/dam", external_id="new")) == [Outcome.UNCHANGED]


def test_channels_do_not_share_ids(deliver):
    assert deliver(STORY) + deliver(CORRECTED, channel="feed") == [Outcome.ADDED] * 2


@pytest.mark.parametrize(("body", "flagged"), [(CORRECTED.body, False), (f"{DAM} {STRIKE * 2} {DAM[::-1]}", True)])
def test_a_decision_is_kept_and_flagged_if_the_text_changed_much(deliver, file_under, categories, body, flagged):
    deliver(STORY)
    file_under(Article.objects.get(), categories.power)
    deliver(replace(STORY, body=body))
    article = Article.objects.get()
    assert (article.status, article.changed_since_decision, article.filings.count()) == (Status.REVIEWED, flagged, 1)


def test_an_update_is_only_offered_for_a_tidied_article(deliver):
    deliver(STORY)
    article = Article.objects.get()
    Revision.objects.create(article=article, title=article.title, body=DAM, content_hash=article.content_hash)
    Article.objects.update(tidied=True, title="In the editor's words", body="Short and sweet, as editors like it.")
    assert deliver(STORY, CORRECTED) + deliver(CORRECTED) == [Outcome.UNCHANGED, Outcome.REVISED, Outcome.UNCHANGED]
    assert Article.objects.get().title == "In the editor's words"
    assert Revision.objects.get(offered=True).body == CORRECTED.body


def test_a_withdrawal_holds_until_a_later_version_lifts_it(deliver, desk, file_under, categories):
    deliver(replace(STORY, wire_version=1))
    file_under(Article.objects.get(), categories.power)
    assert deliver(replace(NOTICE, title="KILL", wire_version=2)) == [Outcome.WITHDRAWN]
    deliver(replace(STORY, wire_version=1))
    assert Article.objects.values_list("status", "title").get() == (Status.WITHDRAWN, STORY.title)
    deliver(replace(STORY, wire_version=3), replace(NOTICE, wire_version=2))
    assert Article.objects.get().status == Status.REVIEWED
    assert happened(desk) == ["received", "withdrawn", "reinstated"]


@pytest.mark.parametrize("version", [None, 2])
def test_a_notice_that_overtakes_its_story_still_withdraws_it(deliver, version):
    deliver(replace(NOTICE, wire_version=version))
    deliver(replace(STORY, wire_version=1))
    assert Article.objects.get().status == Status.WITHDRAWN
    assert not SuggestionRequest.objects.exists()


def test_a_withdrawal_counts_whatever_date_of_publication_it_gives(deliver):
    deliver(replace(STORY, published=NOON))
    assert deliver(replace(NOTICE, published=NOON.replace(hour=0))) == [Outcome.WITHDRAWN]


def test_only_a_later_version_that_says_so_ends_an_embargo_early(deliver):
    deliver(replace(STORY, wire_version=1, embargoed_until=timezone.now() + timedelta(days=1)))
    deliver(replace(STORY, states_embargo=True), replace(CORRECTED, wire_version=2))
    assert Article.objects.get().is_embargoed
    deliver(replace(CORRECTED, wire_version=3, states_embargo=True))
    assert Article.objects.released().get().awaits_release


def test_a_date_without_a_zone_is_read_in_the_desks(deliver, desk):
    desk.time_zone = "Australia/Adelaide"
    deliver(replace(STORY, published=NOON.replace(tzinfo=None)))
    assert Article.objects.get().published == NOON - timedelta(hours=10, minutes=30)

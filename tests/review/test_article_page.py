from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from newsdesk.articles.models import Article
from newsdesk.review.marking import marked
from newsdesk.review.models import Method
from newsdesk.suggesting.models import Suggestion, SuggestionSet
from newsdesk.taxonomy.models import Category
from tests.review.tabs import state_of

MARKUP = '<script>alert(1)</script> <CSN> & "x"'


def test_text_stays_text(tab_of, desk, editor, new_article, file_under):
    article = new_article(MARKUP, MARKUP, source=MARKUP, hints=(MARKUP,))
    file_under(article, Category.objects.create(desk=desk, name="<b>Bold"))
    tab = tab_of(editor, article)
    assert tab.heading == tab.texts("//*[@class='text']")[0] == MARKUP
    for page in (tab.page, tab.press("Tidy").page, tab_of(editor, "/articles/").page):
        assert page.xpath("//main//script | //main//b[not(@class)]") == []


@pytest.mark.parametrize(("url", "linked"), [("https://example.org/a", True), ("javascript:alert(1)", False)])
def test_only_a_web_address_is_linked(url, linked, tab_of, editor, new_article):
    assert (url in tab_of(editor, new_article(url=url)).page.xpath("//@href")) is linked


def test_urgency_embargo_and_the_sources_tags_are_shown(tab_of, editor, categories, new_article):
    until = datetime(2999, 5, 1, 9, 30, tzinfo=UTC)
    tab = tab_of(editor, new_article(urgent=True, embargoed_until=until, hints=("OIL", "Vienna")))
    for shown in ("Urgent", "Under embargo until 1 May 2999, 09:30 UTC", "Vienna"):
        assert shown in tab.text
    assert tab.ticked == []
    assert tab.press("+ OIL").ticked == ["Oil"]


def test_an_off_topic_flag_gives_its_rule(tab_of, editor, suggested):
    article = suggested("oil")
    flag = {"category": "off", "confidence": 0.9, "words": [], "rule": Suggestion.objects.get().rule}
    SuggestionSet.objects.update(off_topic=SuggestionSet.objects.get().alternatives[0] | flag)
    (notice,) = tab_of(editor, article).texts("//*[@class='choices']/*[@class='notice warning']")
    assert "may not be for us" in notice
    assert "mentions “crude”" in notice


def test_each_form_of_a_word_is_marked_for_those_that_name_it():
    article = Article(title="Barrels <up>", body="One barrel of crude oil.\n\nOil & gas")
    text = marked(article, {"a": ["barrel", "gas"], "b": ["gas", "crude"], "c": ["crude oil"]}, "en")
    assert text.title == '<mark data-for="a">Barrels</mark> &lt;up&gt;'
    assert text.body == (
        '<p dir="auto">One <mark data-for="a">barrel</mark> of '
        '<mark data-for="b c">crude</mark><mark data-for="c"> oil</mark>.</p>'
        '<p dir="auto">Oil &amp; <mark data-for="a b">gas</mark></p>'
    )


def test_why_gives_the_path_the_words_and_the_tree_and_keeps_the_choices(tab_of, editor, categories, suggested):
    tab = tab_of(editor, suggested("oil")).press("Why?", category=categories.power.key)
    assert tab.texts("//dialog/div/h2") == ["Why Oil?"]
    assert "mentions “crude”" in tab.texts("//ol[@class='path']")[0]
    assert "Words that counted" in tab.text
    (taken,) = tab.texts("//li[@class='taken']/div[.//b]")
    assert "“crude”" in taken
    assert tab.ticked == ["Power"]


def test_any_category_answers_why_not(tab_of, desk, editor, categories, suggested):
    article, unlearned = suggested("oil"), Category.objects.create(desk=desk, name="Hydrogen")
    answers = {categories.wind: "No rule speaks for it", categories.fuels: "It is implied", unlearned: "not learned"}
    for category, answer in answers.items():
        tab = tab_of(editor, article).press("Confirm", why=category.key)
        assert f"Why not {category.name}?" in tab.text
        assert answer in tab.text


STORY = " ".join(f"The harbour authority approved berth number {n} for larger tankers." for n in "abcdefgh")


@pytest.mark.parametrize("decided", [0, 1], ids=["the earlier", "the later"])
def test_a_near_duplicate_offers_its_twins_categories(decided, tab_of, editor, categories, new_article, file_under):
    twins = [new_article("Berths approved", STORY), new_article("Berths approved", f"{STORY} Updated.")]
    file_under(twins.pop(decided), categories.wind, categories.oil)
    tab = tab_of(editor)
    assert "A near-duplicate of Berths approved, filed under Wind, Oil." in tab.text

    tab.press("File this the same")
    assert state_of(twins[0]) == ("reviewed", ["Wind", "Oil"])
    assert twins[0].decisions.get().method == Method.COPIED


def test_a_twins_decision_that_was_revised_meanwhile_is_not_copied(tab_of, editor, categories, new_article, file_under):
    earlier, later = new_article("Berths", STORY), new_article("Berths", STORY)
    file_under(earlier, categories.oil)
    tab = tab_of(editor)
    file_under(earlier, categories.wind)
    assert "nothing was copied" in tab.press("File this the same").text
    assert state_of(later) == ("waiting", [])


@pytest.mark.parametrize("address", ["/review/{}/", "/articles/"])
def test_a_page_makes_the_same_queries_however_much_it_shows(
    address, client_of, editor, second_editor, categories, suggested, file_under
):
    article, client, counts = suggested("oil", source="AFP"), client_of(editor), []
    for more in (1, 6):
        for number in range(more):
            file_under(article, categories.oil, categories.wind, user=second_editor)
            file_under(suggested("wind", source=f"Paper {number}"), categories.wind)
            suggested("gas", "solar", source=f"Site {number}")
        with CaptureQueriesContext(connection) as queries:
            client.get(address.format(article.pk))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_copy_that_comes_too_late_is_what_the_conflict_offers(
    tab_of, editor, admin, categories, new_article, file_under
):
    earlier, later = new_article("Berths", STORY), new_article("Berths", STORY)
    file_under(earlier, categories.oil)
    tab = tab_of(editor)
    file_under(later, categories.wind, user=admin)
    tab.press("File this the same").press("Replace it with mine")
    assert state_of(later) == ("reviewed", ["Oil"])

import pytest

from newsdesk.review.models import Method, SpotCheck
from newsdesk.suggesting.models import Suggestion
from newsdesk.taxonomy.models import Category
from tests.review.tabs import state_of


def test_confirming_files_the_suggestions_and_leads_to_the_next_article(tab_of, editor, suggested):
    older, newer = suggested("wind"), suggested("oil")
    tab = tab_of(editor)
    assert (tab.heading, tab.ticked) == (newer.title, ["Oil"])

    assert tab.press("Confirm").heading == older.title
    assert state_of(newer) == ("reviewed", ["Oil"])
    assert (newer.decisions.get().method, newer.decisions.get().corrections) == (Method.SINGLE, 0)


def test_a_suggestion_shows_its_parent_confidence_rule_and_record(tab_of, editor, suggested):
    (option,) = tab_of(editor, suggested("oil")).texts("//ul[@id='options']/li")
    for part in ("Oil Fuels", "%", "mentions “crude”", "Editors chose this for"):
        assert part in option


def test_a_best_guess_starts_unticked(tab_of, editor, suggested):
    article = suggested("oil")
    Suggestion.objects.update(best_guess=True)
    tab = tab_of(editor, article)
    assert tab.ticked == []
    assert "Best guess" in tab.text


def test_a_spot_check_starts_unticked_and_says_why(tab_of, desk, editor, suggested):
    article = suggested("oil")
    SpotCheck.objects.create(article=article, desk=desk)
    tab = tab_of(editor, article)
    assert tab.ticked == []
    assert "This would have been auto-filed" in tab.text


def test_the_primary_category_comes_first(tab_of, editor, categories, new_article):
    article = new_article()
    tab_of(editor).press("Confirm", category=[categories.oil.key, categories.wind.key], primary=categories.wind.key)
    assert state_of(article) == ("reviewed", ["Wind", "Oil"])


def test_confirming_no_category_asks_first(tab_of, editor, categories, new_article):
    article = new_article()
    tab = tab_of(editor).press("Confirm")
    assert state_of(article) == ("waiting", [])

    tab.press("File under none")
    assert state_of(article) == ("reviewed", [])


def test_rejecting_files_under_nothing_whatever_is_ticked(tab_of, editor, suggested):
    article = suggested("oil")
    assert tab_of(editor).press("Not for us").heading == "Nothing to review"
    assert state_of(article) == ("rejected", [])


def test_a_category_is_added_without_scripts(tab_of, editor, categories, suggested):
    article = suggested("oil")
    tab = tab_of(editor).press("Add a category")
    tab.page.xpath("//dialog//select")[0].value = categories.power.key

    tab.press("Add").press("Confirm")
    assert state_of(article) == ("reviewed", ["Oil", "Power"])


def test_a_form_sent_twice_stores_one_decision(tab_of, editor, suggested):
    article, tab = suggested("oil"), tab_of(editor)
    form = tab.fields("Confirm")
    tab.send(*form).send(*form)
    assert tab.heading == "Nothing to review"
    assert article.decisions.count() == 1


def test_a_stale_save_shows_the_colleagues_decision_and_overwrites_nothing(
    tab_of, editor, second_editor, categories, new_article, file_under
):
    article, tab = new_article(), tab_of(editor)
    file_under(article, categories.wind, user=second_editor)

    tab.confirm(categories.oil)
    assert tab.response.status_code == 409
    assert "second-editor has already decided" in tab.text
    assert tab.texts("//dialog//dd")[:2] == ["Power > Wind", "Fuels > Oil"]
    assert state_of(article) == ("reviewed", ["Wind"])

    tab.press("Replace it with mine")
    assert state_of(article) == ("reviewed", ["Oil"])


@pytest.mark.parametrize("button", ["Tidy", "Why?", "Add a category"])
def test_no_button_makes_a_stale_page_current_unannounced(
    button, tab_of, editor, second_editor, categories, suggested, file_under
):
    article, tab = suggested("oil"), tab_of(editor)
    file_under(article, categories.wind, user=second_editor)
    assert "second-editor has already decided" in tab.press(button).text


def test_a_withdrawn_article_cannot_be_filed(tab_of, editor, categories, new_article):
    article, tab = new_article(external_id="a"), tab_of(editor)
    new_article(external_id="a", withdrawn=True)
    assert "The source has withdrawn this article" in tab.confirm(categories.oil).text
    assert state_of(article) == ("withdrawn", [])


def test_another_desks_category_is_refused(tab_of, editor, other_desk, new_article):
    article, theirs = new_article(), Category.objects.create(desk=other_desk, name="Rockets")
    assert tab_of(editor).confirm(theirs).response.status_code == 422
    assert state_of(article) == ("waiting", [])


def test_any_decision_can_be_revised_and_the_history_tells_both(tab_of, editor, second_editor, categories, suggested):
    article = suggested("oil")
    tab_of(editor).confirm(categories.gas, categories.markets)
    tab = tab_of(second_editor, article)
    assert sorted(tab.ticked) == ["Gas", "Markets"]

    tab.press("Save", category=categories.oil.key)
    assert state_of(article) == ("reviewed", ["Oil"])
    assert tab.texts("//*[@class='history']//li/div") == [
        "second-editor filed it Suggested by version 1: Fuels > OilAccepted: Fuels > Oil",
        "editor filed it Suggested by version 1: Fuels > OilDropped: Fuels > OilAdded: Fuels > Gas, Markets"
        "Primary: Fuels > Gas",
        "Arrived",
    ]


def test_an_auto_filed_article_can_be_reopened(tab_of, editor, categories, new_article, file_under):
    article = new_article()
    file_under(article, categories.oil, user=None, method=Method.AUTOMATIC)
    tab = tab_of(editor, article)
    assert "Auto-filed" in tab.text

    assert "editor reopened it" in tab.press("Reopen").text
    assert state_of(article) == ("waiting", [])

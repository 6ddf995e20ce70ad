import pytest

from tests.review.tabs import state_of

BODY = "The harbour authority approved two new berths for larger tankers on Monday, after years of talks."


@pytest.fixture
def deliver(new_article):
    return lambda version=1, more="": new_article("BERTHS OK", BODY + more, external_id="a", wire_version=version)


@pytest.fixture
def tidied(tab_of, editor, categories, deliver):
    article = deliver()
    tab_of(editor).press("Tidy").press("Save the text", title="Berths approved")
    return article


def texts_of(article):
    article.refresh_from_db()
    return [(article.title, article.body), *article.revisions.order_by("pk").values_list("title", "body")]


def test_the_original_stays_as_a_revision(tab_of, editor, tidied):
    assert texts_of(tidied) == [("Berths approved", BODY), ("BERTHS OK", BODY)]
    tab = tab_of(editor).press("Versions")
    assert "BERTHS OK" in tab.texts("//dialog")[0]
    assert "editor tidied the text" in tab.text


def test_confirming_saves_the_text_that_is_being_typed(tab_of, editor, categories, deliver):
    article, tab = deliver(), tab_of(editor).press("Tidy")
    form = tab.fields("Confirm", body="One.\r\n\r\nTwo.", category=categories.oil.key)
    assert tab.send(*form).send(*form).heading == "Nothing to review"
    assert texts_of(article) == [("BERTHS OK", "One.\n\nTwo."), ("BERTHS OK", BODY)]
    assert state_of(article) == ("reviewed", ["Oil"])


def test_skipping_saves_the_text_that_is_being_typed(tab_of, editor, deliver):
    article = deliver()
    tab_of(editor).press("Tidy").press("Skip", title="Berths approved")
    assert texts_of(article)[0] == ("Berths approved", BODY)


@pytest.mark.parametrize(
    ("button", "typed"), [("Save the text", {}), ("Discard", {"title": "x"}), ("Save", {"title": "", "body": " "})]
)
def test_no_change_a_discarded_one_and_an_empty_one_store_nothing(button, typed, tab_of, editor, deliver):
    article = deliver()
    tab_of(editor).press("Tidy").press(button, **typed)
    assert texts_of(article) == [("BERTHS OK", BODY)]
    assert not article.tidied


def test_an_update_that_arrives_during_typing_is_announced_and_the_typing_kept(tab_of, editor, deliver):
    article, tab = deliver(), tab_of(editor).press("Tidy")
    deliver(2, " Work starts in May.")
    tab.press("Save the text", title="Berths approved")
    assert "The source sent a new version, so nothing was saved" in tab.text
    assert tab.texts("//textarea[@name='title']") == ["Berths approved"]
    assert texts_of(article)[0] == ("BERTHS OK", f"{BODY} Work starts in May.")


def test_the_same_delivery_again_leaves_the_tidying_alone(tab_of, editor, tidied, deliver):
    assert deliver().pk == tidied.pk
    assert "sent an update" not in tab_of(editor).text


@pytest.mark.parametrize(("answer", "title"), [("Use the update", "BERTHS OK"), ("Keep the tidied", "Berths approved")])
def test_an_update_from_the_source_waits_for_an_answer(answer, title, tab_of, editor, tidied, deliver):
    deliver(2, " Work starts in May.")
    tab = tab_of(editor)
    assert tab.heading == "Berths approved"
    assert "Work starts in May." in tab.press("Compare them").texts("//ins")

    tab.press(answer)
    assert tab.heading == title
    assert "sent an update" not in tab.text
    assert len(set(texts_of(tidied))) == 3


def test_saving_an_unchanged_text_tells_of_a_colleagues_decision(
    tab_of, editor, admin, categories, deliver, file_under
):
    article, tab = deliver(), tab_of(editor).press("Tidy")
    file_under(article, categories.gas, user=admin)
    assert "admin has already decided this article" in tab.press("Save the text").text

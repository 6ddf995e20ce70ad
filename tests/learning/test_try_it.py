from newsdesk.learning.forms import MAX_TRIED_TEXT
from tests.stories import BEATS


def test_an_editor_sees_suggestions_and_rules_and_nothing_is_stored(desk, live_model, editor, client_of):
    page = client_of(editor).post("/try/", {"title": "<script>x</script>", "body": BEATS["solar"]})

    [suggestion] = page.context["suggestions"]
    assert suggestion.category.path == "Power > Solar"
    assert suggestion.rule.record in page.text
    assert "<script>x" not in page.text
    assert "/manage/" not in page.text
    assert not desk.articles.exists()


def test_before_any_model_names_and_keywords_speak(categories, editor, client_of):
    page = client_of(editor).post("/try/", {"body": "More wind is forecast."})

    assert [each.category.name for each in page.context["suggestions"]] == ["Wind"]
    assert "There is no model yet" in page.text


def test_an_empty_or_oversized_text_is_told_why(editor, client_of):
    assert "Paste a title or a text first." in client_of(editor).post("/try/", {"body": "  "}).text
    assert "at most 200000 characters" in client_of(editor).post("/try/", {"body": "x" * (MAX_TRIED_TEXT + 1)}).text

import pytest

from newsdesk.review.decisions import ArticleChanged, Verdict, decide, undo
from tests.review.tabs import state_of


def test_a_stale_tab_cannot_overwrite_a_colleagues_decision(desk, editor, second_editor, categories, new_article):
    article = new_article()
    decide(desk, Verdict(article.pk, article.version, [categories.oil.key]), editor)

    with pytest.raises(ArticleChanged):
        decide(desk, Verdict(article.pk, article.version, [categories.wind.key]), second_editor)
    assert state_of(article) == ("reviewed", ["Oil"])


def test_undoing_goes_back_one_decision_at_a_time(desk, editor, categories, new_article, file_under):
    article = new_article()
    first = file_under(article, categories.wind, categories.oil)
    second = file_under(article, rejected=True)
    assert state_of(article) == ("rejected", [])

    assert undo(desk, [first.pk], editor) == []
    undo(desk, [second.pk], editor)
    assert state_of(article) == ("reviewed", ["Wind", "Oil"])
    undo(desk, [first.pk], editor)
    assert state_of(article) == ("waiting", [])
    assert article.decisions.count() == 2


def test_a_decision_outlives_its_user(editor, categories, new_article, file_under):
    decision = file_under(new_article(), categories.oil)
    editor.delete()

    decision.refresh_from_db()
    assert (decision.user, decision.user_name) == (None, "editor")

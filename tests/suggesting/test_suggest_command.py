import json

import pytest
from django.core.management import CommandError, call_command

from newsdesk.articles.models import Article
from tests.stories import story_about


@pytest.fixture
def stories(tmp_path):
    title, body = story_about("oil")
    path = tmp_path / "stories.jsonl"
    path.write_text(json.dumps({"id": "a-17", "title": title, "body": body}) + "\n")
    return path


def test_it_prints_a_line_for_each_article_and_stores_nothing(live_model, stories, capsys):
    call_command("suggest", stories)

    line = json.loads(capsys.readouterr().out)
    [suggestion] = line["suggestions"]
    assert (line["id"], suggestion["category"]) == ("a-17", "Fuels > Oil")
    assert suggestion["rule"].keys() >= {"text", "supports", "matched", "confirmed", "conditions"}
    assert line["alternatives"]
    assert not Article.objects.exists()


def test_a_bad_row_is_named_and_the_others_are_answered(live_model, stories, capsys):
    stories.write_text(stories.read_text() + "{broken\n" + stories.read_text())

    with pytest.raises(CommandError, match="1 of the rows"):
        call_command("suggest", stories)
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 2
    assert "Line 2" in printed.err


def test_without_a_model_it_says_how_to_get_one(desk, stories):
    with pytest.raises(CommandError, match="no model yet"):
        call_command("suggest", stories)

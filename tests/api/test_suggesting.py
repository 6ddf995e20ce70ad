import io
import json

from django.core.management import call_command

from newsdesk.api import schemas
from newsdesk.articles.models import Article
from tests.stories import story_about


def story(*beats, **more):
    title, body = story_about(*beats)
    return {"title": title, "body": body, **more}


def test_suggestions_are_those_of_the_command_and_nothing_is_stored(api, live_model, tmp_path):
    articles = [story("oil", id="a-1"), story("wind")]
    (file := tmp_path / "articles.json").write_text(json.dumps(articles))
    call_command("suggest", file, stdout=(printed := io.StringIO()))

    answer = api.post("suggest", articles).json()
    assert answer == [json.loads(line) for line in printed.getvalue().splitlines()]
    assert [schemas.Suggested(**one).suggestions[0].category for one in answer] == ["Fuels > Oil", "Power > Wind"]
    assert not Article.objects.exists()
    assert api.post("suggest", []).json() == []


def test_without_a_model_the_answer_says_so(api):
    answer = api.post("suggest", [story("oil")])
    assert (answer.status_code, "no model yet" in answer.json()["detail"]) == (409, True)


def test_snippets_are_grouped_under_the_tree_with_the_rest_under_other(api, live_model):
    snippets = [story("markets", id="m"), "A recipe for plum jam", story("oil"), {"snippet": story("gas")["body"]}]
    fuels, markets, other = schemas.Groups(**api.post("group", snippets).json()).groups

    assert (fuels.code, fuels.count, fuels.items) == ("fuels", 2, [])
    assert [(child.name, child.items[0].position) for child in fuels.children] == [("Oil", 3), ("Gas", 4)]
    assert (markets.name, [item.id for item in markets.items]) == ("Markets", ["m"])
    assert (other.code, other.name, [item.title for item in other.items]) == (None, "Other", ["A recipe for plum jam"])


def test_too_many_snippets_are_refused(api, live_model):
    answer = api.post("group", ["x"] * (schemas.MAX_SNIPPETS + 1))
    assert (answer.status_code, "at most 1000" in answer.text) == (422, True)


def test_a_snippets_text_is_found_under_common_names_or_missed_aloud(api, live_model):
    snippets = [{"title": None, name: story("oil")["body"]} for name in ("text", "description", "snippet")]
    assert [group["count"] for group in api.post("group", snippets).json()["groups"]] == [3, 0]
    answer = api.post("group", ["Oil", {"blurb": "Oil"}])
    assert (answer.status_code, answer.json()["detail"]) == (
        422,
        "1: A snippet needs a `title`, a `body` or a `snippet`.",
    )


def test_a_wrong_method_address_or_body_is_explained_in_json(api):
    answers = [api.get("suggest"), api.get(""), api.post("group", "[")]
    assert [answer.status_code for answer in answers] == [405, 404, 400]
    for answer, cause in zip(answers, ("only POST", "no such call", "line 1, character 2"), strict=True):
        assert cause in answer.json()["detail"]

import json

import pytest
from django.core.management import CommandError, call_command

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.core.errors import Refusal
from newsdesk.learning.labelled import labelled_corpus
from tests.learning.archives import story
from tests.stories import BEATS


@pytest.fixture
def evaluate(tmp_path, capsys):
    def run(*arguments, rows=None):
        file = tmp_path / "labelled.jsonl"
        file.write_text("\n".join(map(json.dumps, rows or ())))
        call_command("evaluate", *([file] if rows else []), *arguments)
        return capsys.readouterr()

    return run


def test_the_live_model_is_scored_on_what_people_filed(archive, trained, evaluate):
    rows = [
        {"title": archive[0].article.title, "body": archive[0].article.body, "categories": ["fuels > OIL", "Fuels"]},
        {"body": BEATS["gas"], "categories": ["Gas", "Nuclear"]},
        {"body": BEATS["wind"], "categories": ["Solar"]},
        {"body": BEATS["wind"]},
        {"body": BEATS["wind"], "categories": ["Wind"], "status": "auto_filed"},
    ]

    printed = evaluate("--json", rows=rows)

    scores = json.loads(printed.out)
    assert (scores["articles"], scores["micro_precision"], scores["micro_recall"]) == (3, 2 / 3, 2 / 4)
    assert {row["category"] for row in scores["categories"] if row["missed"]} == {"Nuclear", "Power > Solar"}
    for told in "2 of the 5 articles", "count as missed: “Nuclear”", "has filed 1 of these texts":
        assert told in printed.err


def test_without_a_file_the_desks_decisions_are_cross_validated(desk, archive, evaluate):
    printed = evaluate("--folds", "2").out

    assert "Fuels > Oil" in printed
    assert "An estimate by " in printed
    assert float(next(line for line in printed.splitlines() if line.startswith("Micro F1")).split()[-1]) > 0.9
    assert not desk.model_versions.exists()


def test_a_file_can_be_cross_validated_on_an_empty_desk(desk, evaluate):
    rows = [{"body": story(BEATS[beat], n).body, "categories": [beat]} for n in range(12) for beat in ("oil", "wind")]

    assert json.loads(evaluate("--folds", "2", "--json", rows=rows).out)["articles"] == 24


@pytest.mark.parametrize(
    ("arguments", "rows", "reason"),
    [
        ([], None, "There is nothing to learn from yet"),
        ([], [{"title": "Oil", "categories": ["Oil"]}], "There is no model yet"),
        ([], [{"title": "Oil"}], "No article in labelled.jsonl has categories"),
        (["--folds", "1"], [{"title": f"Oil {n}", "categories": ["Oil"]} for n in range(30)], "folds"),
        (["nowhere.jsonl"], None, "nowhere.jsonl: No such file"),
    ],
)
def test_what_cannot_be_scored_gets_one_sentence(desk, evaluate, arguments, rows, reason):
    with pytest.raises(CommandError, match=reason):
        evaluate(*arguments, rows=rows)


def test_a_files_own_tree_is_read_as_an_import_would_read_it():
    typed = [[("crude",)], [("Energy", "Crude"), ("energy",)], [("ENERGY", "crude"), ("Markets",)]]

    corpus = labelled_corpus([IncomingArticle(title="Story", categories=tuple(paths)) for paths in typed])

    assert {(category.key, category.parent) for category in corpus.categories} == {
        ("Energy", None), ("Energy > Crude", "Energy"), ("Markets", None),
    }  # fmt: skip
    assert [example.categories - {"Markets"} for example in corpus.examples] == [{"Energy > Crude"}] * 3
    with pytest.raises(Refusal, match="“Other” could be “A > Other” or “B > Other”"):
        labelled_corpus([IncomingArticle(title="Story", categories=(("A", "Other"), ("B", "Other"), ("Other",)))])

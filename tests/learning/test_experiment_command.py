import csv
import json
import re

import pytest
from django.core.management import CommandError, call_command
from filelock import FileLock

from classifier.evaluation import MEASURES
from classifier.lab import structures
from tests.lab.archives import archive as made_up
from tests.lab.archives import clue_in_title


@pytest.fixture
def labelled(tmp_path):
    path, names = tmp_path / "archive.jsonl", {"oil": "Fuels > Oil", "gas": "Fuels > Gas", "wind": "<script & Wind"}
    records = [
        {"title": e.document.title, "body": e.document.body, "categories": [names[key] for key in e.categories]}
        for e in made_up(clue_in_title, 45)
    ]
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "new" / "folder"


def experiment(out, *arguments):
    call_command("experiment", "title-weight", "--folds", "2", *map(str, arguments), "--out", str(out))


def test_a_study_of_a_file_writes_a_row_for_each_setting_and_measure(desk, labelled, out, capsys):
    experiment(out, labelled)

    rows = list(csv.DictReader((out / "results.csv").read_text().splitlines()))
    values = {(row["setting"], row["measure"]): float(row["value"]) for row in rows}
    assert len(values) == len(rows)
    assert len({setting for setting, _ in values}) == 7
    assert {measure for setting, measure in values if setting == "title weight 4"} > {*MEASURES, "nodes_per_tree"}
    assert values["title weight 4", "micro_f1"] > 0.9
    printed = capsys.readouterr()
    assert printed.out.startswith("No setting is clearly better")
    assert "Setting 7 of 7" in printed.err
    assert not desk.articles.exists()


def test_the_report_needs_nothing_else_and_keeps_names_as_text(desk, labelled, out):
    experiment(out, labelled)

    page = (out / "report.html").read_text()
    assert page.count("<svg") == 2
    assert "No setting is clearly better" in page
    assert "Label cardinality" in page
    assert "CART" in page
    assert "&lt;script &amp; Wind" in page
    assert not re.search(r"<script|<link|\b(src|href)=|url\(", page)


def test_without_a_file_it_studies_the_desks_decisions(desk, archive, out):
    experiment(out)

    assert "Fuels &gt; Oil" in (out / "report.html").read_text()


def test_ctrl_c_keeps_the_finished_work(desk, labelled, out, capsys, monkeypatch):
    attempt, attempts = structures.attempt, []

    def interrupted_once(*arguments):
        attempts.append(1)
        if len(attempts) == 6:
            raise KeyboardInterrupt
        return attempt(*arguments)

    monkeypatch.setattr(structures, "attempt", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        experiment(out, labelled)
    assert "the same command resumes" in capsys.readouterr().err

    experiment(out, labelled)

    assert len(attempts) == 7 * 2 + 1
    assert "Resumed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--folds", "1"], "must be from 2 to 50"),
        (["--folds", "40"], "40 folds need 80 different labelled articles, and there are 45."),
        (["--by-date"], "these articles have none"),
        (["--minutes", "nan"], "must be from"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(desk, labelled, out, arguments, reason):
    with pytest.raises(CommandError, match=reason):
        experiment(out, labelled, *arguments)


def test_an_empty_desk_and_a_missing_file_are_refused(desk, out):
    with pytest.raises(CommandError, match="nothing to study yet"):
        experiment(out)
    with pytest.raises(CommandError, match="No such file"):
        experiment(out, out / "missing.csv")


def test_two_studies_cannot_share_a_folder_at_once(desk, labelled, out):
    out.mkdir(parents=True)
    with FileLock(out / ".lock"), pytest.raises(CommandError, match="Another study"):
        experiment(out, labelled)


def test_an_option_of_another_study_is_not_ignored_in_silence(desk, labelled, out, capsys):
    experiment(out, labelled, "--minutes", "1", "--seed", "3")

    assert re.findall(r"(\S+) does not apply", capsys.readouterr().err) == ["--minutes"]

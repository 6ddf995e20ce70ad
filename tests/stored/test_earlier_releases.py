"""Each release leaves a backup here, of 60 filed `story_about` stories, one that waits, a model and an admin."""

import json
from pathlib import Path

import pytest

from tests.services.installation import Installation

CONFIDENCES = {"0.1.0": 0.9249}


@pytest.mark.parametrize("release", CONFIDENCES)
def test_its_backup_opens_and_its_model_gives_the_same_answer(release, tmp_path):
    installation = Installation(tmp_path)

    installation.run("restore", Path(__file__).with_name(f"{release}.backup"))

    *filed, waiting = installation.run("export_articles").splitlines()
    assert [len(json.loads(line)["categories"]) for line in filed] == [1] * 60
    (tmp_path / "waiting.jsonl").write_text(waiting)
    (suggestion,) = json.loads(installation.run("suggest", "waiting.jsonl"))["suggestions"]
    assert suggestion["category"] == "Energy > oil"
    assert suggestion["confidence"] == pytest.approx(CONFIDENCES[release], abs=0.001)

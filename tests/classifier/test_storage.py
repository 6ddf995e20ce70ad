import subprocess
import sys

import pytest

from classifier import DamagedModel, Document, Model, storage
from tests.classifier.desks import FLAT, beats, trained
from tests.stories import BEATS, story_about


@pytest.fixture(scope="module")
def model():
    return trained(beats(), FLAT)


@pytest.mark.parametrize("rules_only", [False, True])
def test_a_loaded_model_gives_the_same_answers(rules_only, tmp_path):
    model, documents = trained(beats(), FLAT, rules_only=rules_only), [Document(*story_about(b)) for b in BEATS]
    model.save(tmp_path / "model")

    loaded = Model.load(tmp_path / "model")

    assert loaded.suggest(documents) == model.suggest(documents)
    assert (loaded.settings, loaded.estimate) == (model.settings, model.estimate)


def test_suggesting_needs_neither_scikit_learn_nor_django(model, tmp_path):
    model.save(tmp_path / "model")
    program = """
import sys, classifier
model = classifier.Model.load(sys.argv[1])
print(model.suggest([classifier.Document("crude barrels")])[0].suggestions[0].category)
print({"sklearn", "django"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path / "model"], capture_output=True, text=True)
    assert done.stdout.split() == ["oil", "set()"], done.stderr


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda data: data[:-1], "checksum"),
        (lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], "checksum"),
        (lambda data: b"", "not a Newsdesk model"),
        (lambda data: data[:15] + b"\x63" + data[16:], "format 99"),
        (lambda data: storage.pack([Document("a class that no model holds")]), "cannot be read"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(model, damage, complaint):
    with pytest.raises(DamagedModel, match=complaint):
        Model.from_bytes(damage(model.to_bytes()))

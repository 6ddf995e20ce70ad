"""A desk that tuning can improve: it reads only titles, which say nothing."""

import pytest

from classifier import Settings
from classifier.lab import search
from newsdesk.learning import plans
from tests.learning.archives import file_beats


@pytest.fixture
def tunable(desk, categories, monkeypatch):
    monkeypatch.setattr(search, "KNOBS", {"text": search.Knob("", ("text",))})
    plans.save_settings(desk, Settings(text="title", blocklist=("tanker",)))
    file_beats(desk, categories, each=22)

import pytest

from newsdesk.learning.training import train_version
from tests.learning.archives import file_beats


@pytest.fixture
def archive(desk, categories):
    return file_beats(desk, categories)


@pytest.fixture
def trained(desk, archive):
    """The live version, trained on the archive."""
    return train_version(desk).version

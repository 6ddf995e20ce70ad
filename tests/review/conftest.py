import pytest

from tests.review.tabs import Tab


@pytest.fixture
def tab_of(client_of):
    """Opens an address, or an article's page."""
    return lambda user, at="/review/": Tab(client_of(user), at if isinstance(at, str) else f"/review/{at.pk}/")

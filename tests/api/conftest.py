import pytest
from django.test import Client

from newsdesk.api import tokens
from newsdesk.api.models import Token


class Api:
    def __init__(self, secret):
        self.secret = secret
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"} if secret else {})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, body, content_type="application/json"):
        return self.client.post(f"/api/v1/{path}", body, content_type=content_type)


@pytest.fixture
def api_of(desk):
    """The API as this user's new token meets it, or with `None` as a caller without one."""

    def caller(user, role="editor", desk=desk, **fields):
        return Api(user and tokens.issue(Token(desk=desk, user=user, name="CMS", role=role, **fields)))

    return caller


@pytest.fixture
def api(api_of, editor):
    return api_of(editor)

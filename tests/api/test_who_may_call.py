"""Every endpoint, called with every kind of token."""

import io
from datetime import datetime

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from newsdesk.api import tokens
from newsdesk.api.models import Token
from newsdesk.core.models import Membership, Role

STORY = [{"title": "Crude barrels"}]
# Each endpoint, with the body of a good request. Those with a body need an editor's token.
ENDPOINTS = {
    ("post", "articles"): STORY,
    ("post", "suggest"): STORY,
    ("post", "group"): STORY,
    ("post", "articles/{article_key}/decision"): {"categories": ["oil"]},
    ("get", "articles"): None,
    ("get", "articles/{article_key}"): None,
    ("get", "changes"): None,
    ("get", "categories"): None,
    ("get", "feeds/{category_key}.atom"): None,
}


def test_every_endpoint_is_listed_here(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    assert {(method, path.removeprefix("/api/v1/")) for path in paths for method in paths[path]} == set(ENDPOINTS)


@pytest.mark.parametrize(("method", "route"), ENDPOINTS)
def test_an_endpoint_answers_only_the_tokens_that_it_should(
    method, route, api_of, editor, admin, outsider, other_desk, new_article, file_under, categories, live_model
):
    article, body = new_article("Our exclusive"), ENDPOINTS[method, route]
    file_under(article, categories.oil)
    path = route.format(article_key=article.key, category_key=categories.oil.key)

    def call(api, prefix=""):
        return getattr(api.client, method)(f"{prefix}/api/v1/{path}", body, content_type="application/json")

    revoked = api_of(admin, "admin")
    tokens.revoke(Token.objects.get())
    for refused in (call(api_of(None)), call(revoked)):
        assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert call(api_of(editor, "reader")).status_code == (403 if body else 200)
    assert call(api_of(editor)).status_code == 200
    assert call(api_of(admin, "admin"), "/desks/default").status_code == 200

    foreign = api_of(outsider, "admin", desk=other_desk)
    assert call(foreign, "/desks/default").status_code == 403
    on_own_desk = call(foreign)
    assert on_own_desk.status_code == (404 if "{" in route else 409 if route in ("suggest", "group") else 200)
    assert not any(secret in on_own_desk.text for secret in ("Our exclusive", "Fuels", article.key))


def test_a_token_can_do_no_more_than_its_user_can_today(api_of, admin):
    api = api_of(admin, "admin")
    assert api.get("articles", include_embargoed=True).status_code == 200
    Membership.objects.filter(user=admin).update(role=Role.EDITOR)
    assert api.get("articles", include_embargoed=True).status_code == 403
    Membership.objects.filter(user=admin).delete()
    assert api.get("articles").status_code == 401


def test_a_deactivated_users_token_stops(api_of, superuser):
    api = api_of(superuser, "admin")
    superuser.is_active = False
    superuser.save()
    assert api.get("articles").status_code == 401


def test_each_token_has_a_rate_of_its_own(api_of, editor, monkeypatch):
    busy, quiet = api_of(editor, rate=2), api_of(editor, rate=2)
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat("2026-03-01T09:30:45Z"))
    answers = [busy.get("categories") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert answers[-1]["Retry-After"] == "15"
    assert quiet.get("categories").status_code == 200

    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat("2026-03-01T09:31:00Z"))
    assert busy.get("categories").status_code == 200


def create_token(*arguments):
    printed = io.StringIO()
    call_command("create_token", *arguments, stdout=printed)
    return printed.getvalue()


def test_the_command_prints_only_a_working_token_and_stores_only_its_hash(editor):
    [secret] = create_token("Editor").splitlines()
    assert Client().get("/api/v1/categories", headers={"Authorization": f"Bearer {secret}"}).status_code == 200
    assert secret[:-4] not in str(Token.objects.values().get())
    assert Token.objects.get().role == "editor"


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["nobody"], "no user"),
        (["outsider"], "not an active member"),
        (["editor", "--role", "admin"], "not an admin"),
        (["editor", "--rate", "0"], "rate must be"),
    ],
)
def test_the_command_says_why_it_makes_no_token(editor, outsider, arguments, reason):
    with pytest.raises(CommandError, match=reason):
        create_token(*arguments)


def test_a_new_secret_keeps_the_tokens_articles_and_acts_in_the_admins_name(api, client_of, admin):
    api.post("articles", STORY)
    page = client_of(admin).post(f"/manage/tokens/{Token.objects.get().pk}/replace/")
    assert "no-store" in page["Cache-Control"]
    assert api.get("articles").status_code == 401

    assert type(api)(page.context["secret"]).post("articles", STORY).json()[0]["outcome"] == "unchanged"
    assert Token.objects.get().user == admin

import threading
from dataclasses import replace

import pytest
from django.test import Client

from newsdesk.core.models import User
from newsdesk.environment import OpenIdProvider
from tests.core.openid_provider import Provider, new_key
from tests.services.servers import free_port


@pytest.fixture(scope="module")
def provider():
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def configured(provider, settings, editor):
    settings.OPENID_PROVIDER = OpenIdProvider("Staff login", provider.issuer, "newsdesk", "secret")
    User.objects.filter(pk=editor.pk).update(email="editor@example.com")


@pytest.fixture
def way_back(provider):
    def visit(client, destination="/articles/", key=None, **claims):
        claims = {"sub": "17", "email": "Editor@example.com", "email_verified": True} | claims
        return provider.sign_in(client.get("/accounts/sso/", {"next": destination}).url, claims, key)

    return visit


def signed_in(client):
    return User.objects.filter(pk=client.session.get("_auth_user_id")).first()


def test_a_person_is_matched_by_verified_address_and_sent_on(client, way_back, editor):
    assert b"Continue with Staff login" in client.get("/accounts/login/").content

    assert client.get(way_back(client)).url == "/articles/"
    assert signed_in(client) == editor


def test_later_they_are_known_by_the_providers_id_alone(client, way_back, editor):
    client.get(way_back(client))
    renamed, successor = Client(), Client()

    renamed.get(way_back(renamed, email="new.name@example.com"))
    successor.get(way_back(successor, sub="18"))

    assert (signed_in(renamed), signed_in(successor)) == (editor, None)


@pytest.mark.parametrize(
    ("claims", "reason"),
    [({"email_verified": False}, "has not verified"), ({"email": "stranger@example.com"}, "Ask an admin")],
)
def test_the_provider_alone_gives_nobody_an_account(client, way_back, claims, reason):
    assert reason in client.get(way_back(client, **claims), follow=True).text
    assert (signed_in(client), User.objects.count()) == (None, 1)


def test_an_answer_that_was_meant_for_another_browser_is_refused(client, way_back):
    assert "declined" in client.get(way_back(Client()), follow=True).text
    assert signed_in(client) is None


@pytest.mark.parametrize(
    "lie", [{"aud": "another-app"}, {"iss": "https://elsewhere.example"}, {"nonce": "replayed"}, {"exp": 1}]
)
def test_a_token_that_is_not_for_this_sign_in_is_refused(client, way_back, lie):
    assert "declined" in client.get(way_back(client, **lie), follow=True).text
    assert signed_in(client) is None


def test_a_token_signed_with_another_key_is_refused(client, way_back):
    assert "declined" in client.get(way_back(client, key=new_key()), follow=True).text
    assert signed_in(client) is None


def test_the_destination_cannot_be_another_site(client, way_back):
    assert client.get(way_back(client, destination="https://elsewhere.example/")).url == "/"


def test_a_provider_that_is_away_leaves_passwords_working(client, settings):
    settings.OPENID_PROVIDER = replace(settings.OPENID_PROVIDER, issuer=f"http://127.0.0.1:{free_port()}")

    assert "cannot be reached" in client.get("/accounts/sso/", follow=True).text
    assert client.post("/accounts/login/", {"username": "editor", "password": "correct horse"}).status_code == 302


def test_someone_without_a_password_cannot_mail_themselves_one(client, editor, settings, mailoutbox):
    settings.SENDS_MAIL = True
    editor.set_unusable_password()
    editor.save(update_fields=["password"])

    client.post("/accounts/password/forgotten/", {"email": "editor@example.com"})

    assert mailoutbox == []

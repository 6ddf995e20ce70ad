import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from newsdesk.core import guessing
from newsdesk.core.models import Attempts, User
from tests.core.test_people import choose_password

pytestmark = pytest.mark.postgres


def sign_in(username, password="correct horse", address="192.0.2.1", **headers):
    form = {"username": username, "password": password}
    return Client().post("/accounts/login/", form, REMOTE_ADDR=address, headers=headers).status_code


def change(client, old="correct horse", new="paper moon river"):
    return client.post("/accounts/password/", {"old_password": old, "new_password1": new, "new_password2": new})


def test_five_wrong_passwords_shut_that_name_out_from_that_address_for_a_while(editor, admin):
    assert [sign_in(name, "wrong") for name in ["editor", "EDITOR"] * 3] == [200] * 5 + [429]
    assert sign_in("editor") == 429
    assert sign_in("admin") == sign_in("editor", address="192.0.2.2") == 302

    Attempts.objects.update(until=F("until") - timedelta(minutes=10))
    assert sign_in("editor") == 302


def test_guesses_are_also_limited_across_names_and_across_addresses(editor):
    assert {sign_in(f"name{number}", "wrong") for number in range(guessing.FROM_AN_ADDRESS.tries)} == {200}
    assert sign_in("another", "wrong") == 429
    assert {sign_in("editor", "wrong", f"198.51.100.{number}") for number in range(guessing.FOR_A_NAME.tries)} == {200}
    assert sign_in("editor", "wrong", "203.0.113.1") == 429


def test_right_passwords_are_not_counted(editor):
    sign_in("editor")

    assert set(Attempts.objects.values_list("count", flat=True)) == {0}


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "203.0.113.9", "127.0.0.1"),
        (1, "forged, 203.0.113.9", "203.0.113.9"),
        (2, "forged, 203.0.113.9, 192.0.2.7", "203.0.113.9"),
        (1, "", "127.0.0.1"),
        (1, "2001:db8::17", "2001:db8::/64"),
    ],
)
def test_only_our_own_proxies_are_believed_about_an_address(rf, settings, proxies, forwarded, address):
    settings.PROXIES = proxies

    assert guessing.address_of(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address


def test_changing_a_password_signs_out_every_other_browser(editor, client_of):
    here, elsewhere = client_of(editor), client_of(editor)
    change(here)

    assert here.get("/accounts/password/").status_code == 200
    assert elsewhere.get("/accounts/password/").status_code == 302
    assert sign_in("editor", "paper moon river") == 302


@pytest.mark.parametrize("form", [{"old": "wrong"}, {"new": "short"}, {"new": "password123"}])
def test_a_change_needs_the_current_password_and_a_good_new_one(editor, client_of, form):
    assert change(client_of(editor), **form).context["form"].errors
    assert sign_in("editor") == 302


def test_an_unattended_browser_gives_no_more_guesses(editor, client_of):
    client = client_of(editor)
    for _ in range(5):
        change(client, old="wrong")

    assert b"Too many wrong passwords" in change(client).content


def test_without_a_mail_server_the_forgetful_are_sent_to_an_admin(db, client):
    assert b"Ask an admin for a link" in client.get("/accounts/password/forgotten/").content


@pytest.fixture
def mail_server(settings, editor):
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://news.example.com"
    User.objects.filter(pk=editor.pk).update(email="editor@example.com")


def ask_for_link(email):
    return Client().post("/accounts/password/forgotten/", {"email": email}, follow=True)


def test_a_forgotten_password_is_reset_by_mail(mail_server, mailoutbox):
    known, unknown = ask_for_link("Editor@example.com"), ask_for_link("nobody@example.com")

    assert list(known.context["messages"]) == list(unknown.context["messages"])
    (mail,) = mailoutbox
    assert mail.to == ["editor@example.com"]
    assert choose_password(re.search(r"https://news\.example\.com(/\S+)", mail.body)[1])


def test_nobody_can_be_flooded_with_links(mail_server, mailoutbox):
    answers = [ask_for_link("editor@example.com").status_code for _ in range(21)]

    assert (len(mailoutbox), answers[-1]) == (3, 429)


def test_an_admin_is_told_when_the_mail_server_is_away(mail_server, admin, editor, client_of, monkeypatch):
    def refuse(*_):
        raise ConnectionRefusedError

    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", refuse)

    assert b"Pass the link on" in client_of(admin).post(f"/manage/people/{editor.pk}/mail-link/").content
    assert ask_for_link("editor@example.com").status_code == 200

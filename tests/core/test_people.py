import pytest
from django.test import Client
from django.urls import reverse

from newsdesk.api import tokens
from newsdesk.api.models import Token
from newsdesk.core import people
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Membership, Role, User

pytestmark = pytest.mark.postgres


@pytest.fixture
def shared_editor(editor, other_desk):
    """An editor here, and an admin of the other desk."""
    Membership.objects.create(desk=other_desk, user=editor, role=Role.ADMIN)
    return editor


def page(person, action=""):
    return f"/manage/people/{person.pk}/{action}"


def choose_password(link):
    """Whether following the link and choosing a password signs someone in."""
    client = Client()
    address = client.get(link).get("Location", link)
    client.post(address, {"new_password1": "paper moon river", "new_password2": "paper moon river"})
    return "_auth_user_id" in client.session


def test_a_new_colleague_chooses_their_password_through_a_link_that_works_once(desk, admin, client_of):
    added = client_of(admin).post("/manage/people/new/", {"username": "Night.Shift", "role": "editor"}, follow=True)

    assert desk.memberships.get(user__username="Night.Shift").role == Role.EDITOR
    assert choose_password(added.context["link"])
    assert not choose_password(added.context["link"])
    assert Client().login(username="night.shift", password="paper moon river")


def test_a_link_expires(admin, editor, client_of, settings):
    link = client_of(admin).get(page(editor)).context["link"]
    settings.PASSWORD_RESET_TIMEOUT = -1

    assert not choose_password(link)


@pytest.mark.parametrize("details", [{"username": "EDITOR"}, {"username": "new", "email": "Editor@example.com"}])
def test_names_and_addresses_are_taken_in_any_letter_case(admin, editor, client_of, details):
    User.objects.filter(pk=editor.pk).update(email="editor@example.com")

    answer = client_of(admin).post("/manage/people/new/", details | {"role": "editor"})

    assert list(answer.context["account_form"].errors) == [list(details)[-1]]
    assert User.objects.count() == 2


def test_a_role_holds_from_the_next_request(admin, editor, client_of):
    theirs = client_of(editor)
    client_of(admin).post(page(editor, "role/"), {"role": "admin"})

    assert theirs.get("/manage/people/").status_code == 200


def test_nobody_changes_their_own_role(admin, client_of):
    assert client_of(admin).post(page(admin, "role/"), {"role": "editor"}).status_code == 422
    assert client_of(admin).post(page(admin, "remove/")).status_code == 422
    assert admin.memberships.get().role == Role.ADMIN


def test_two_admins_cannot_both_demote_the_other(desk, admin, editor):
    people.change_role(desk, editor, Role.ADMIN, admin)
    people.change_role(desk, admin, Role.EDITOR, editor)

    with pytest.raises(Refusal):
        people.change_role(desk, editor, Role.EDITOR, admin)


def test_removing_someone_signs_them_out_and_keeps_their_decisions(admin, editor, client_of, new_article, file_under):
    decision, theirs = file_under(new_article()), client_of(editor)

    client_of(admin).post(page(editor, "remove/"))

    assert theirs.get("/").url.startswith("/accounts/login/")
    decision.refresh_from_db()
    assert (decision.user, decision.user_name) == (None, "editor")


def test_removing_someone_leaves_their_other_desk_alone(admin, shared_editor, other_desk, client_of):
    client_of(admin).post(page(shared_editor, "remove/"))

    assert [membership.desk for membership in shared_editor.memberships.all()] == [other_desk]


def test_someone_who_comes_back_does_not_get_their_tokens_back(desk, other_desk, shared_editor, superuser, client_of):
    here, there = (tokens.issue(Token(desk=where, user=shared_editor)) for where in (desk, other_desk))

    client_of(superuser).post(page(shared_editor, "remove/"))
    people.add_existing(desk, shared_editor, Role.EDITOR, superuser)

    assert not tokens.recognise(here)
    assert tokens.recognise(there)


def test_a_refused_removal_ends_no_token(desk, admin, superuser, client_of):
    secret = tokens.issue(Token(desk=desk, user=superuser))

    assert client_of(admin).post(page(superuser, "remove/")).status_code == 422
    assert tokens.recognise(secret)


@pytest.mark.parametrize("who", ["shared_editor", "superuser"])
def test_an_admin_cannot_take_over_an_account_with_powers_elsewhere(admin, client_of, request, who, settings):
    person, client, settings.SENDS_MAIL = request.getfixturevalue(who), client_of(admin), True
    User.objects.filter(pk=person.pk).update(email="theirs@example.com")

    assert "link" not in client.get(page(person)).context
    assert client.post(page(person), {"username": "mine", "email": "mine@example.com"}).status_code == 422
    assert client.post(page(person, "mail-link/")).status_code == 422
    person.refresh_from_db()
    assert person.email == "theirs@example.com"


def test_an_admin_can_neither_make_nor_unmake_a_superuser(admin, editor, superuser, client_of):
    client = client_of(admin)
    client.post("/manage/people/new/", {"username": "new", "role": "superuser", "is_superuser": "on"})
    client.post(page(editor, "role/"), {"role": "superuser"})
    client.post(page(superuser, "role/"), {"role": "editor"})
    client.post(page(superuser, "remove/"))

    assert list(User.objects.filter(is_superuser=True)) == [superuser]


def test_only_someone_who_runs_both_desks_brings_a_person_over(desk, admin, superuser, outsider, client_of):
    assert b"outsider" not in client_of(admin).get("/manage/people/new/").content
    bring_over = {"person": outsider.pk, "role": "editor"}
    assert client_of(admin).post("/manage/people/colleague/", bring_over).status_code == 422
    assert not desk.memberships.filter(user=outsider)

    client_of(superuser).post("/manage/people/colleague/", bring_over)
    assert desk.memberships.get(user=outsider).role == Role.EDITOR


@pytest.mark.parametrize("gain", ["desk", "superuser"])
def test_a_kept_link_dies_when_the_account_outgrows_its_admin(admin, editor, superuser, other_desk, client_of, gain):
    link = client_of(admin).get(page(editor)).context["link"]
    people.add_existing(other_desk, editor, Role.EDITOR if gain == "desk" else people.SUPERUSER, superuser)

    assert not choose_password(link)
    assert not choose_password(link.replace(f"/{admin.pk}_", "/_"))
    assert not choose_password(link.replace(f"/{admin.pk}_", f"/{superuser.pk}_"))


def test_an_admin_cannot_redirect_the_mail_of_someone_who_has_signed_in(admin, editor, client_of):
    client_of(editor)
    client_of(admin).post(page(editor), {"username": "editor", "first_name": "Night", "email": "mine@example.com"})

    editor.refresh_from_db()
    assert (editor.first_name, editor.email) == ("Night", "")


def test_an_admin_gets_no_link_past_their_own_current_password(admin, client_of):
    assert "link" not in client_of(admin).get(page(admin)).context


def test_a_token_can_be_renewed_after_its_user_is_gone(desk, admin, editor, client_of):
    secret = tokens.issue(token := Token(desk=desk, user=editor, name="CMS"))
    client = client_of(admin)

    client.post(page(editor, "remove/"))

    assert not tokens.recognise(secret)
    assert reverse("replace-token", args=[token.pk]) in client.get(reverse("tokens")).text
    assert client.post(reverse("replace-token", args=[token.pk])).status_code == 200
    assert desk.tokens.get(revoked=None, user=admin).channel == token.channel

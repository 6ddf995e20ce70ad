import re

import pytest
from django.core.management import CommandError, call_command
from django.utils.html import strip_tags

from newsdesk.core.models import Desk, User

SETTINGS = {"name": "Energie", "language": "de", "time_zone": "Europe/Berlin"}


def test_an_admin_sets_the_name_language_and_time_zone(desk, admin, client_of):
    client_of(admin).post("/manage/settings/", SETTINGS | {"slug": "other"})

    assert Desk.objects.values("slug", *SETTINGS).get() == SETTINGS | {"slug": "default"}


@pytest.mark.parametrize("wrong", [{"name": " "}, {"language": "klingon"}, {"time_zone": "../etc"}])
def test_a_wrong_setting_is_refused(admin, client_of, wrong):
    assert client_of(admin).post("/manage/settings/", SETTINGS | wrong).context["form"].errors.keys() == wrong.keys()


def test_each_new_desk_gets_an_address_of_its_own(superuser, client_of):
    for name in ["Öl & Gas", "Ol Gas", "Default", "Нефть"]:
        assert client_of(superuser).post("/manage/desks/", SETTINGS | {"name": name}, follow=True).status_code == 200

    assert [desk.slug for desk in Desk.objects.all()] == ["default", "ol-gas", "ol-gas-2", "default-2", "desk"]


def test_only_an_unused_desk_can_be_deleted(superuser, other_desk, new_article, client_of):
    article, address = new_article(desk=other_desk), f"/manage/desks/{other_desk.pk}/delete/"
    assert client_of(superuser).post(address).status_code == 422

    article.delete()
    client_of(superuser).post(address)
    assert [desk.slug for desk in Desk.objects.all()] == ["default"]


def test_someone_with_one_desk_never_meets_the_word(superuser, editor, client_of):
    pages = ["people/", "people/new/", f"people/{editor.pk}/", f"people/{superuser.pk}/", "settings/", "jobs/"]
    for address in pages:
        text = strip_tags(client_of(superuser).get(f"/manage/{address}").text)
        assert not re.search(r"\bdesks?\b", text, re.IGNORECASE), address


def test_createsuperuser_takes_a_desk_like_every_command(other_desk, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", "paper moon river")
    call_command("createsuperuser", "--noinput", "--username", "chief", "--desk", "aerospace")

    assert User.objects.get(is_superuser=True).check_password("paper moon river")
    with pytest.raises(CommandError, match="no desk “space”"):
        call_command("createsuperuser", "--noinput", "--username", "deputy", "--desk", "space")
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", "--noinput", "--username", "CHIEF")


def test_the_menu_names_desks_only_on_its_own_page_while_there_is_one(client_of, superuser):
    client = client_of(superuser)
    assert ">Desks</a>" not in client.get("/manage/settings/").text
    assert 'aria-current="page">Desks</a>' in client.get("/manage/desks/").text

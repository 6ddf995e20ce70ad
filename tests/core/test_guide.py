from tests.conftest import member
from tests.tree_changes import add


def steps_done(client):
    return [step.name for step in client.get("/manage/start/").context["steps"] if step.is_done]


def test_only_the_admin_of_a_new_desk_is_led_to_the_guide(client_of, admin, editor, outsider, new_article):
    assert client_of(admin).get("/").url == "/manage/start/"
    assert client_of(outsider).get("/").url == "/desks/aerospace/manage/start/"
    assert client_of(editor).get("/").url == "/review/"
    new_article()
    assert client_of(admin).get("/").url == "/review/"


def test_steps_are_ticked_off_by_what_the_desk_has(client_of, desk, admin):
    client = client_of(admin)
    assert steps_done(client) == []

    add(desk, "Sport")
    member(desk, "colleague", "editor")
    assert steps_done(client) == ["categories", "colleagues"]
    assert "Next: bring your archive" in client.get("/manage/categories/").text


def test_the_guide_can_be_put_away(client_of, admin):
    client = client_of(admin)
    client.get("/manage/start/")
    client.post("/manage/start/")

    assert client.get("/").url == "/review/"
    assert "Back to the guide" not in client.get("/manage/categories/").text

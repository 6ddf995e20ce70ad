import pytest

from newsdesk.learning.training import train_version
from newsdesk.taxonomy.editing import Details
from tests.learning.archives import file_beats
from tests.stories import story_about
from tests.tree_changes import add, change, paths

HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(client_of, admin):
    return client_of(admin)


def address(category, action=""):
    return f"/manage/categories/{category.key}/{action}"


def confirm(client, url, opened=None, **fields):
    stamp = (opened or client.get(url, headers=HTMX)).context["stamp"]
    return client.post(url, {"stamp": stamp, "save": "", **fields}, headers=HTMX)


def test_a_parent_counts_each_article_once(client, categories, new_article, file_under):
    file_under(new_article(), categories.oil, categories.gas)
    file_under(new_article(), categories.fuels)

    fuels = client.get("/manage/categories/").context["branches"][0]
    assert [(node.name, count) for node, count, _ in fuels] == [("Fuels", "2"), ("Oil", "1"), ("Gas", "1")]


def test_the_screens_queries_do_not_grow_with_the_tree(client, desk, categories, django_assert_max_num_queries):
    for number in range(15):
        add(desk, "Child", add(desk, f"Parent {number}"))

    with django_assert_max_num_queries(20):
        client.get("/manage/categories/")


def test_a_preview_counts_what_a_merge_touches_and_saves_nothing(
    client, desk, categories, live_model, new_article, file_under, work
):
    file_under(new_article(), categories.gas)
    new_article(*story_about("gas"))
    work()

    page = client.get(address(categories.gas, f"merge/?target={categories.oil.key}"), headers=HTMX)
    assert "1 filed article and 1 waiting suggestion will show “Fuels &gt; Oil”" in page.text
    assert "Fuels > Gas" in paths(desk)


def test_separating_after_a_retraining_asks_for_another(client, desk, categories):
    file_beats(desk, categories)
    train_version(desk)
    change(desk, "merge", categories.gas, categories.oil)
    assert "No retraining is needed" in client.get(address(categories.gas, "restore/"), headers=HTMX).text

    train_version(desk)

    preview = client.get(address(categories.gas, "restore/"), headers=HTMX).text
    assert ("Train a new version" in preview, "No retraining is needed" in preview) == (True, False)


def test_a_target_that_was_not_previewed_is_previewed_instead_of_saved(client, desk, categories):
    url, target = address(categories.gas, "merge/"), categories.oil.key

    assert "What this changes" in confirm(client, url, target=target).text
    assert "Fuels > Gas" in paths(desk)
    confirm(client, url, target=target, previewed=target)
    assert "Fuels > Gas" not in paths(desk)


def test_a_change_is_recorded_with_who_made_it(client, desk, categories):
    confirm(client, address(categories.oil, "edit/"), name="Crude", keywords="brent, WTI\nbrent")

    categories.oil.refresh_from_db()
    assert (categories.oil.keywords, categories.oil.code) == (["brent", "WTI"], "oil")
    event = desk.events.get()
    assert (event.actor_name, event.data) == ("admin", {"action": "edit", "keys": [categories.oil.key]})
    assert "Renamed “Fuels &gt; Oil” to “Crude”" in client.get("/manage/categories/changes/").text


def test_a_stale_dialog_does_not_overwrite_a_colleagues_change(client, desk, categories):
    url = address(categories.oil, "edit/")
    opened = client.get(url, headers=HTMX)
    change(desk, "edit", categories.oil, Details("Oil", keywords=["brent"]))

    answer = confirm(client, url, opened, name="Crude")
    assert "changed while you were looking" in answer.text
    assert "keywords removed: “brent”" in answer.text
    assert "Fuels > Oil" in paths(desk)


def test_another_desks_category_is_no_target(client, desk, categories, other_desk):
    foreign = add(other_desk, "Rockets").key

    for action in ("move/", "merge/"):
        assert (
            "no longer exists"
            in confirm(client, address(categories.oil, action), target=foreign, previewed=foreign).text
        )


def test_names_stay_text(client, desk):
    category = add(desk, '<img src=x onerror="alert(1)">', aliases=['"><b>'], keywords=["<i>"])

    for page in (client.get("/manage/categories/"), client.get(address(category, "retire/"), headers=HTMX)):
        assert "&lt;img" in page.text
        assert not any(markup in page.text for markup in ("<img", "<b>", "<i>"))


def test_an_import_saves_only_what_was_previewed(client, desk):
    url = "/manage/categories/import/"
    preview = client.post(url, {"text": "Sport\n  Football\n    Women’s game"}, headers=HTMX)
    assert "fold into their second-level ancestor as aliases: 1 concept" in preview.text
    seen = {name: preview.context[name] for name in ("stamp", "previewed")} | {"save": ""}

    client.post(url, {"text": "Something else", **seen}, headers=HTMX)
    assert paths(desk) == []
    client.post(url, {"text": "Sport\n  Football\n    Women’s game", **seen}, headers=HTMX)
    assert paths(desk) == ["Sport", "Sport > Football"]

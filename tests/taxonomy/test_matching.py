import pytest

from newsdesk.core.errors import Refusal
from newsdesk.taxonomy.adding import add_paths
from newsdesk.taxonomy.matching import AmbiguousCategory, find, find_by_code
from newsdesk.taxonomy.models import Category
from newsdesk.taxonomy.tree import tree_of


def paths(desk):
    return [node.path for node in tree_of(desk).active]


@pytest.mark.parametrize(
    "written",
    ["Fuels > Oil", " fuels>OIL ", ("FUELS", "oil"), "Oil", "F-1", "urn:oil", "petroleum", "Fuels › Petroleum"],
)
def test_a_category_is_found_however_it_is_written(desk, categories, written):
    categories.oil.code, categories.oil.uri, categories.oil.aliases = "f-1", "urn:oil", ["Petroleum"]
    categories.oil.save()

    assert find(tree_of(desk), written).key == categories.oil.key


def test_a_name_under_the_wrong_parent_is_not_found(desk, categories):
    assert find(tree_of(desk), "Power > Oil") is None


def test_a_name_that_two_parents_share_is_refused_with_both_paths(desk, categories):
    Category.objects.create(desk=desk, name="Oil", parent=categories.markets)

    with pytest.raises(AmbiguousCategory, match="“Fuels > Oil” or “Markets > Oil”"):
        find(tree_of(desk), "oil")
    assert find_by_code(tree_of(desk), "OIL").key == categories.oil.key


def test_a_merged_category_is_found_as_its_target(desk, categories):
    categories.gas.merged_into = categories.oil
    categories.gas.save()

    assert find(tree_of(desk), "Fuels > Gas").key == categories.oil.key


def test_paths_build_a_tree_with_readable_codes(desk):
    added = add_paths(desk, [("crude",), ("Energy", "Crude"), ("ENERGY ", "crude"), ("C++",), ("C#",), ("c#",)])

    assert [(node.path, node.code) for node in added] == [
        ("Energy", "energy"),
        ("Energy > Crude", "energy-crude"),
        ("C++", "c"),
        ("C#", "c-2"),
    ]
    event = desk.events.get()
    assert (event.kind, event.data) == ("category.changed", {"action": "import", "keys": event.data["keys"]})
    assert set(event.data["keys"]) == {node.key for node in added}


def test_known_paths_add_and_record_nothing(desk, categories):
    assert add_paths(desk, [("fuels", "OIL"), ("Wind",)]) == []
    assert not desk.category_changes.exists()


@pytest.mark.parametrize("name", ["x" * 201, "a\0b", "a > b", " "])
def test_one_bad_name_adds_nothing(desk, name):
    with pytest.raises(Refusal):
        add_paths(desk, [("Good", "one"), ("Bad", name)])
    assert paths(desk) == []

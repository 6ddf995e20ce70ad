from math import inf

import pytest

from newsdesk.core.errors import Refusal
from newsdesk.review import decisions
from newsdesk.taxonomy.editing import Details
from newsdesk.taxonomy.matching import find
from newsdesk.taxonomy.models import Category
from newsdesk.taxonomy.tree import tree_of
from tests.tree_changes import add, change, paths

pytestmark = pytest.mark.postgres
AT_FIRST = ["Fuels", "Fuels > Oil", "Fuels > Gas", "Power", "Power > Wind", "Power > Solar", "Markets"]


def test_a_renamed_and_moved_category_is_still_found_by_its_old_path(desk, categories):
    change(desk, "edit", categories.oil, Details("Crude"))
    change(desk, "move", categories.oil, categories.markets)

    assert find(tree_of(desk), "Fuels > Oil").path == "Markets > Crude"


def test_reordering_never_runs_out_of_room(desk, categories):
    for _ in range(8):
        change(desk, "reorder", categories.markets, categories.power)
        change(desk, "reorder", categories.power, categories.markets)
    change(desk, "reorder", categories.oil, None)

    assert paths(desk) == ["Fuels", "Fuels > Gas", "Fuels > Oil", *AT_FIRST[3:]]


def test_merging_a_parent_moves_its_children_and_merges_namesakes(desk, categories):
    namesake = add(desk, "GAS", categories.power)
    merge = change(desk, "merge", categories.power, categories.fuels)

    assert paths(desk) == ["Fuels", "Fuels > Oil", "Fuels > Gas", "Fuels > Wind", "Fuels > Solar", "Markets"]
    assert tree_of(desk).resolve(namesake.key).key == categories.gas.key
    change(desk, "undo", merge.pk)
    assert paths(desk) == [*AT_FIRST[:6], "Power > GAS", "Markets"]


def test_a_parent_whose_children_are_all_merged_away_can_move_down(desk, categories):
    change(desk, "merge", categories.oil, categories.markets)
    change(desk, "merge", categories.gas, categories.fuels)
    change(desk, "move", categories.fuels, categories.power)

    assert tree_of(desk).paths[categories.gas.key] == "Power > Fuels"


def test_restoring_a_child_brings_back_its_parent_but_not_its_siblings(desk, categories):
    change(desk, "retire", categories.fuels)
    change(desk, "restore", categories.gas)

    assert paths(desk)[:3] == ["Fuels", "Fuels > Gas", "Power"]


@pytest.mark.parametrize(
    ("action", "arguments", "reason"),
    [
        ("add", ["fuels", Details(" oil")], "already a category “Fuels > Oil”"),
        ("add", ["oil", Details("Brent")], "two levels"),
        ("edit", ["gas", Details("Gas", code="OIL")], "cannot both have the code"),
        ("edit", ["gas", Details("Gas", uri="not one")], "A URI starts"),
        ("move", ["fuels", "markets"], "has subcategories"),
        ("move", ["markets", "markets"], "under itself"),
        ("merge", ["fuels", "oil"], "only be merged into a top-level"),
        ("merge", ["oil", "oil"], "into itself"),
    ],
)
def test_a_change_that_would_break_the_tree_is_refused(desk, categories, action, arguments, reason):
    arguments = [getattr(categories, each) if isinstance(each, str) else each for each in arguments]

    with pytest.raises(Refusal, match=reason):
        change(desk, action, *arguments)
    assert paths(desk) == AT_FIRST
    assert not desk.events.exists()


def test_a_category_that_was_ever_used_is_never_deleted(desk, categories, new_article, file_under):
    decisions.undo(desk, [file_under(new_article(), categories.oil).pk], None)

    for category in (categories.oil, categories.fuels):
        with pytest.raises(Refusal, match="Retire or merge it instead"):
            change(desk, "delete", category)


def test_undoing_a_deletion_brings_back_the_same_categories(desk, categories):
    deletion = change(desk, "delete", categories.power)
    assert Category.objects.count() == 4

    change(desk, "undo", deletion.pk)
    assert paths(desk) == AT_FIRST
    assert tree_of(desk).nodes[categories.wind.key].code == "wind"


def test_undoing_an_addition_retires_what_has_been_used_since(desk, new_article, file_under):
    used = add(desk, "Used")
    add(desk, "Unused")
    file_under(new_article(), used)

    for addition in list(desk.category_changes.all()):
        change(desk, "undo", addition.pk)
    assert list(Category.objects.values_list("name", "retired")) == [("Used", True)]


def test_an_old_change_is_undone_without_disturbing_later_ones(desk, categories):
    merge = change(desk, "merge", categories.gas, categories.oil)
    change(desk, "edit", categories.oil, Details("Crude"))
    change(desk, "undo", merge.pk)

    assert paths(desk)[:3] == ["Fuels", "Fuels > Crude", "Fuels > Gas"]


def test_a_change_that_a_later_one_built_on_is_not_undone(desk, categories):
    rename = change(desk, "edit", categories.oil, Details("Crude"))
    change(desk, "edit", categories.oil, Details("Brent"))
    addition = change(desk, "add", None, Details("Weather"))
    change(desk, "merge", categories.wind, next(iter(addition.after)))

    for earlier in (rename, addition):
        with pytest.raises(Refusal, match="Undo that first"):
            change(desk, "undo", earlier.pk)


def test_an_undo_can_be_undone(desk, categories):
    retirement = change(desk, "retire", categories.oil)
    change(desk, "undo", change(desk, "undo", retirement.pk).pk)

    assert "Fuels > Oil" not in paths(desk)
    assert list(desk.category_changes.values_list("summary", "is_undone")) == [
        ("Redid: Retired “Fuels > Oil”", False),
        ("Undid: Retired “Fuels > Oil”", True),
        ("Retired “Fuels > Oil”", False),
    ]


def test_the_time_before_a_category_and_while_it_was_retired_is_blind(desk, categories):
    change(desk, "retire", categories.fuels)
    change(desk, "restore", categories.fuels)

    before, retired = tree_of(desk).blind_spans(categories.oil.key)
    assert before == (-inf, categories.oil.created.timestamp())
    assert before[1] < retired[0] < retired[1] < inf


def test_a_new_category_inherits_the_past_of_those_merged_into_it(desk, categories):
    renewables = add(desk, "Renewables")
    change(desk, "merge", categories.wind, renewables)

    assert tree_of(desk).blind_spans(renewables.key) == [(-inf, categories.wind.created.timestamp())]


def test_names_that_give_the_same_code_are_numbered(desk):
    assert [add(desk, name).code for name in ("C", "C++", "C#")] == ["c", "c-2", "c-3"]

import io

import pytest
from django.core.management import CommandError, call_command

from newsdesk.core.errors import Refusal
from newsdesk.exchange.vocabularies.writing import FORMATS
from newsdesk.taxonomy.editing import Details
from newsdesk.taxonomy.matching import find
from newsdesk.taxonomy.tree import tree_of
from tests.tree_changes import add, change, import_text, paths


def run(*arguments):
    printed = io.StringIO()
    call_command(*arguments, stdout=printed, stderr=io.StringIO())
    return printed.getvalue()


@pytest.fixture
def lived_in(desk, categories):
    details = Details('=Oil; "crude", €', "Two\nlines", ["a, b", "c|d"], ["Petrol; leaded"], uri="http://example.org/é")
    change(desk, "edit", categories.oil, details)
    change(desk, "merge", categories.gas, categories.oil)
    change(desk, "retire", categories.power)
    add(desk, "Bonds", categories.markets)


@pytest.mark.postgres
def test_known_codes_rename_and_move_even_when_they_trade_places(desk, categories):
    before = paths(desk)
    import_text(desk, "code,parent,name\noil,fuels,Gas\ngas,fuels,Oil\nwind,,Wind\npower,wind,Power\nsolar,markets,PV")

    named = tree_of(desk).paths
    assert [named[getattr(categories, code).key] for code in ("oil", "gas", "power", "solar")] == [
        "Fuels > Gas",
        "Fuels > Oil",
        "Wind > Power",
        "Markets > PV",
    ]
    change(desk, "undo", desk.category_changes.get().pk)
    assert paths(desk) == before


def test_a_tree_built_from_an_archive_takes_a_files_codes(desk, categories):
    import_text(desk, "code,parent,name\n100,,FUELS\n110,100,Oil")

    assert find(tree_of(desk), "110").key == categories.oil.key
    assert len(paths(desk)) == 7


@pytest.mark.parametrize("flat", ["oil\nWind", "code,name\noil,Oil"])
def test_a_file_without_parents_neither_moves_nor_doubles_a_subcategory(desk, categories, flat):
    assert import_text(desk, flat).summary == "Nothing to change"


def test_a_complete_list_sets_the_order_and_a_partial_one_does_not(desk, categories):
    import_text(desk, "Power\n  Solar\n  Tidal\n  Wind\nFuels")

    assert paths(desk)[3:] == ["Power", "Power > Solar", "Power > Tidal", "Power > Wind", "Markets"]


def test_an_old_file_does_not_bring_back_what_was_merged_or_retired(desk, categories):
    old = run("export_categories")
    change(desk, "merge", categories.fuels, categories.markets)
    change(desk, "retire", categories.wind)

    assert import_text(desk, old).summary == "Nothing to change"


def test_a_category_is_not_pushed_to_a_third_level(desk, categories):
    with pytest.raises(Refusal, match="Line 2: “Gas” would be on a third level"):
        import_text(desk, "code,parent,name\ngas,oil,Gas")


@pytest.mark.parametrize("name", FORMATS)
def test_every_export_reads_back_as_the_same_tree(desk, other_desk, lived_in, name):
    exported = FORMATS[name].write(tree_of(desk), "en")
    import_text(other_desk, exported)

    assert paths(other_desk) == paths(desk)
    assert import_text(desk, exported).differences == []


@pytest.mark.parametrize("name", ["csv", "xlsx"])
def test_our_own_formats_lose_nothing(desk, other_desk, lived_in, name):
    import_text(other_desk, FORMATS[name].write(tree_of(desk), "en"))

    assert run("export_categories", "--desk", other_desk.slug) == run("export_categories")
    assert "\"'=Oil" in run("export_categories")
    assert find(tree_of(other_desk), "Fuels > Gas").code == "oil"


def test_the_commands_preview_import_and_export(desk, tmp_path):
    (file := tmp_path / "tree.txt").write_text("Sport > Football")

    assert "Sport > Football: new" in run("import_categories", file, "--preview")
    assert paths(desk) == []
    assert run("import_categories", file) == "2 categories added.\n"
    rows = run("export_categories").replace('"', "").splitlines()
    assert rows == ["code,parent,name", "sport,,Sport", "sport-football,sport,Football"]
    with pytest.raises(CommandError, match="No such file"):
        run("import_categories", tmp_path / "missing.csv")

from playwright.sync_api import expect

from newsdesk.review.models import RuledOut
from newsdesk.taxonomy.models import Category
from tests.tree_changes import add, paths

SCREEN = "/manage/categories/"


def row(page, name):
    return page.get_by_role("treeitem").filter(has=page.get_by_text(name, exact=True))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def confirm(page, previewed, saved):
    expect(page.get_by_role("dialog")).to_contain_text(previewed)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(saved)


def test_the_tree_is_managed_by_keyboard_alone(page_of, admin, desk, categories, new_article, file_under):
    file_under(new_article(), categories.gas)
    page = page_of(admin, SCREEN)

    # Typed without waiting for the dialog: none of these letters may act as a shortcut.
    page.keyboard.type("aRaw uranium")
    confirm(page, "Fuels > Raw uranium", "Added")
    expect(row(page, "Raw uranium")).to_be_focused()
    page.keyboard.type("eUranium")
    confirm(page, "renamed to “Uranium”", "Renamed")
    press(page, "Alt+ArrowUp", "Alt+ArrowUp")
    expect(page.get_by_role("status")).to_contain_text("before “Oil”")
    assert paths(desk)[:4] == ["Fuels", "Fuels > Uranium", "Fuels > Oil", "Fuels > Gas"]
    page.keyboard.type("mpow")
    confirm(page, "moved under “Power”", "Moved")
    press(page, "r")
    confirm(page, "never suggested", "Retired")
    press(page, "r")
    confirm(page, "suggested again", "Restored")

    page.keyboard.type("/gas")
    expect(page.get_by_role("treeitem")).to_have_count(2)
    press(page, "Enter")
    page.keyboard.type("goil")
    confirm(page, "1 filed article will show “Fuels > Oil”", "Merged")
    expect(row(page, "Oil")).to_contain_text("1 articles")
    press(page, "u")
    confirm(page, "a category of its own again", "Undid: Merged")

    assert paths(desk)[1:7] == [
        "Fuels > Oil",
        "Fuels > Gas",
        "Power",
        "Power > Wind",
        "Power > Solar",
        "Power > Uranium",
    ]


def test_the_tree_is_managed_by_mouse(page_of, admin, desk, categories, accessibility_faults):
    page = page_of(admin, SCREEN)
    dialog, status = page.get_by_role("dialog"), page.get_by_role("status")

    row(page, "Solar").drag_to(row(page, "Wind"), target_position={"x": 90, "y": 3})
    expect(status).to_contain_text("Put “Power > Solar” before “Wind”")
    row(page, "Gas").drag_to(row(page, "Wind"), target_position={"x": 90, "y": 3})
    expect(dialog).to_contain_text("moved under “Power”")
    assert accessibility_faults(page) == []
    dialog.get_by_role("button", name="Move").click()
    expect(status).to_contain_text("Moved")
    assert paths(desk)[2:6] == ["Power", "Power > Solar", "Power > Gas", "Power > Wind"]

    row(page, "Power").click(position={"x": 15, "y": 15})
    expect(row(page, "Wind")).to_be_hidden()
    row(page, "Markets").get_by_text("Markets").dblclick()
    dialog.get_by_label("Name", exact=True).fill("fuels")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_contain_text("There is already a category")
    dialog.get_by_label("Name", exact=True).fill("Trading")
    dialog.get_by_label("Description").fill("Prices and deals.")
    dialog.get_by_role("button", name="Save").click()
    expect(page.get_by_role("region", name="The chosen category")).to_contain_text("Prices and deals.")
    expect(row(page, "Wind")).to_be_hidden()
    assert accessibility_faults(page) == []

    page.get_by_role("link", name="All changes").click()
    page.get_by_role("listitem").filter(has_text="Moved").get_by_role("button", name="Undo").click()
    dialog.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undone", exact=True)).to_be_visible()
    assert paths(desk) == ["Fuels", "Fuels > Oil", "Fuels > Gas", "Power", "Power > Solar", "Power > Wind", "Trading"]


def test_the_guide_leads_to_a_previewed_import_on_a_phone(page_of, admin, desk, tmp_path, accessibility_faults):
    (file := tmp_path / "tree.csv").write_text("code,parent,label_en,label_de\ns,,Sport,Sport\nf,s,Football,Fußball")
    page = page_of(admin, "/", viewport={"width": 375, "height": 700})
    page.get_by_role("link", name="Paste or import a list").click()

    page.get_by_label("Or type or paste a list").fill("Sport > Football > Cups")
    expect(page.get_by_text("as aliases: 1 concept")).to_be_visible()
    page.get_by_label("Choose a file").set_input_files(file)
    page.get_by_label("Language of the names").select_option("de")
    expect(page.get_by_text("Sport > Fußball")).to_be_visible()
    assert (paths(desk), accessibility_faults(page)) == ([], [])
    page.get_by_role("button", name="Import these").click()

    expect(row(page, "Fußball")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Text list").click()
    assert download.value.path().read_text() == "Sport\nSport > Fußball\n"
    page.get_by_role("link", name="Back to the guide").click()
    expect(page.locator("[aria-current=step]")).to_contain_text("Bring your archive")


def test_older_articles_get_a_yes_or_no_by_keyboard(page_of, admin, desk, categories, new_article, file_under):
    for number in range(3):
        file_under(new_article(f"Hydrogen plant {number}"), categories.gas)
    hydrogen = add(desk, "Hydrogen")
    page = page_of(admin, f"{SCREEN}?category={hydrogen.key}")
    page.get_by_role("link", name="Say yes or no").click()
    expect(page.get_by_role("listitem").first).to_be_focused()

    press(page, "y", "n", "y")
    expect(page.get_by_role("status")).to_have_text(["Added", "Does not belong", "Added"])
    press(page, "u")
    expect(page.get_by_role("status")).to_have_count(2)

    assert (Category.objects.get(pk=hydrogen.key).filings.count(), RuledOut.objects.count()) == (1, 1)
    page.get_by_role("link", name="Done").click()
    expect(page.get_by_text("1 older article may belong here")).to_be_visible()

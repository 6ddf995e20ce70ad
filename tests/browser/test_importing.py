from playwright.sync_api import expect

from newsdesk.articles.models import Article

SAVED_IN_EXCEL = """Spring archive

Nr;Zeile;Text;Datum;Ressort
1;Rohöl <b>fällt</b>;Die Preise geben nach, weil die Lager voll sind.;01/02/2026;fuels > OIL
2;Gezeitenkraftwerk öffnet;Es liefert Strom für 4.000 Häuser.;03/02/2026;Power > Tidal
3;Ohne Datum;Dieser Text hat kein Datum.;bald;Markets
""".encode("cp1252")


def test_an_admin_maps_a_spreadsheet_imports_it_and_undoes_it(page_of, admin, categories, work, accessibility_faults):
    page = page_of(admin, "/manage/import/")
    assert accessibility_faults(page) == []
    page.get_by_label("File of articles").set_input_files(
        {"name": "spring.csv", "mimeType": "text/csv", "buffer": SAVED_IN_EXCEL}
    )
    page.get_by_role("button", name="Upload and preview").click()

    page.get_by_label("Day first").check()
    expect(page.get_by_role("cell", name="1 Feb 2026")).to_be_visible()
    page.get_by_label("Zeile").select_option("Title")
    expect(page.get_by_text("Rohöl <b>fällt</b>")).to_have_count(2)
    start = page.get_by_role("button", name="Import 2 articles")
    expect(start).to_be_disabled()
    page.get_by_label("Create it").check()
    expect(start).to_be_enabled()
    assert accessibility_faults(page) == []

    start.click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    work()
    expect(page.get_by_text("2 articles added")).to_be_visible()
    assert Article.objects.get(title="Rohöl <b>fällt</b>").published.month == 2
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the rejected rows").click()
    assert "“bald” is not a date" in download.value.path().read_text(encoding="utf-8")

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    work()
    expect(page.get_by_text("2 articles removed")).to_be_visible()
    expect(start).to_be_enabled()


def test_an_editor_exports_the_list_that_they_see(page_of, editor, new_article):
    new_article("A report", kind="report")
    new_article("Some news")
    page = page_of(editor, "/articles/?kind=report")
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    content = download.value.path().read_text(encoding="utf-8")
    assert ("A report" in content, "Some news" in content) == (True, False)

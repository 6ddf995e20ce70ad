from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from newsdesk.articles.models import Article, Status
from newsdesk.core.running import Cancelled
from newsdesk.exchange.imports import importing, uploads
from newsdesk.exchange.models import Import, UploadPart
from newsdesk.review.models import Decision
from newsdesk.taxonomy.tree import tree_of
from tests.articles.test_revisions import DAM
from tests.exchange.readers.samples import results

ARCHIVE = "id,title,categories\n1,Crude falls,Fuels > Oil\n2,Turbines turn,Power > Wind\n3,Unfiled,\n"


@pytest.fixture
def browser(client_of, admin):
    return client_of(admin)


@pytest.fixture
def upload(browser):
    return lambda content: browser.post("/manage/import/", {"file": SimpleUploadedFile("a.csv", content.encode())}).url


@pytest.fixture
def press(browser, work):
    def post(page, action="choices", **choices):
        assert browser.post(f"{page}{action}/", choices).status_code == 302
        work()
        return browser.get(page).text

    return post


def test_a_preview_stores_nothing(upload, browser):
    page = browser.get(upload(ARCHIVE)).text
    assert "Import 3 articles" in page
    assert "2 categories will make up the tree" in page
    assert not Article.objects.exists()


def test_a_preview_names_categories_that_could_be_either_of_two(upload, browser, categories, desk):
    desk.categories.create(name="Oil", code="power-oil", parent=categories.power)
    assert "“oil” could be “Fuels &gt; Oil” or “Power &gt; Oil”" in browser.get(upload("title,category\nA,oil\n")).text


def test_a_large_file_is_previewed_in_the_background(upload, browser, work, monkeypatch):
    monkeypatch.setattr(uploads, "_CHECKED_AT_ONCE", 10)
    page = upload(ARCHIVE)
    assert "Checking the file" in browser.get(page).text
    work()
    assert "Import 3 articles" in browser.get(page).text


def test_an_oversized_upload_is_refused(browser, monkeypatch):
    monkeypatch.setattr(uploads, "UPLOAD_BYTES", 10)
    response = browser.post("/manage/import/", {"file": SimpleUploadedFile("a.csv", ARCHIVE.encode())})
    assert (response.status_code, Import.objects.count()) == (422, 0)


def test_unknown_categories_stop_the_import_until_they_may_be_created(upload, press, categories):
    page = upload("title,category\nA,Sport\n")
    assert "not in the tree: “Sport”" in press(page, start="")
    assert "1 article added" in press(page, start="", create_categories="on")


@pytest.mark.postgres
def test_rejected_rows_can_be_corrected_and_imported(upload, press, browser):
    page = upload("title;date;Category 1;Category 1\nA;2026-01-05\n=B;soon;Oil;Gas\n")
    assert "1 rejected row" in press(page, start="")
    rejected = browser.get(f"{page}rejected.csv").getvalue().decode()
    assert '"\'=B","soon"' in rejected
    press(upload(rejected.replace('"soon"', "2026-01-06")), start="", create_categories="on")
    assert Article.objects.get(title="=B").filings.count() == 2


@pytest.mark.postgres
def test_undo_keeps_what_people_decided_and_the_import_can_run_again(upload, press, desk, file_under):
    page = upload(ARCHIVE)
    press(page, start="")
    kept = Article.objects.get(title="Turbines turn")
    theirs = file_under(kept, desk.categories.get(name="Oil"))

    assert "2 articles removed; 1 kept" in press(page, "undo")
    assert list(Article.objects.all()) == [kept]
    assert list(Decision.objects.filter(voided=None)) == [theirs]
    assert sorted(tree_of(desk).paths.values()) == ["Fuels", "Fuels > Oil"]
    assert desk.events.filter(kind="article.deleted").count() == 2

    assert "2 articles added, 1 already here" in press(page, start="", create_categories="on")
    assert Decision.objects.get(article=kept, is_current=True) == theirs


def test_undo_gives_earlier_articles_back_their_text_and_status(upload, press, new_article):
    revised, withdrawn = new_article("Dam opens", DAM, external_id="1"), new_article(external_id="2")
    page = upload(f'id,title,body,date,category,status\n1,Dam opened,"{DAM}",2026-01-05,Power,\n2,,,,,withdrawn\n')
    assert "1 revised, 1 withdrawn" in press(page, start="")
    press(page, "undo")
    assert list(Article.objects.order_by("pk").values_list("title", "status", "published")) == [
        (revised.title, Status.WAITING, None),
        (withdrawn.title, Status.WAITING, None),
    ]
    assert "1 revised, 1 withdrawn" in press(page, start="")


def test_undo_leaves_the_remaining_duplicates_linked(upload, press, new_article):
    page = upload(f'id,title,body\n1,Dam opens,"{DAM}"\n')
    press(page, start="")
    second, third = new_article("Dam", DAM), new_article("Power", DAM)
    press(page, "undo")
    assert dict(Article.objects.values_list("pk", "duplicate_of")) == {second.pk: None, third.pk: second.pk}


def test_an_import_that_was_cut_off_goes_on_where_it_stopped(upload, press, browser, monkeypatch):
    def stop(rows):
        raise Cancelled

    monkeypatch.setattr(importing, "BATCH_ROWS", 2)
    content = "title\nA\nB\nC\n"
    page = upload(content)
    with pytest.raises(Cancelled):
        importing.store_rows(Import.objects.get(), results(content), stop)
    assert "2 articles added" in browser.get(page).text
    assert "3 articles added." in press(page)


def test_old_files_are_dropped_but_their_import_can_still_be_undone(upload, press):
    page = upload(ARCHIVE)
    press(page, start="")
    upload(ARCHIVE)
    Import.objects.update(created=timezone.now() - timedelta(days=31))
    uploads.forget_old_files()
    assert (Import.objects.count(), UploadPart.objects.count()) == (1, 0)
    assert "3 articles removed" in press(page, "undo")

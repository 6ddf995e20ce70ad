import csv
import io
import json
import zipfile
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import receive
from newsdesk.articles.models import Article
from newsdesk.exchange.exports import workbook
from newsdesk.exchange.exports.formats import FORMATS, export
from newsdesk.exchange.imports.importing import import_file
from newsdesk.review.models import Method
from newsdesk.taxonomy.models import Category
from tests.exchange.readers.samples import articles
from tests.stories import story_about


def exported(desk, format_name="jsonl"):
    return b"".join(export(desk, Article.objects.filter(desk=desk), format_name))


def comparable(desk):
    return [json.loads(line) | {"category_codes": None} for line in exported(desk).splitlines()]


@pytest.fixture
def varied_desk(desk, categories, new_article, file_under):
    twin = Category.objects.create(desk=desk, name="Oil")
    awkward = Category.objects.create(desk=desk, name="Tax; duty | levies, fees")
    published = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    first = new_article(
        "=1+1", "Größe <CSN>\n\n“Two”, \u2028 _x0041_ & three", source="@Wire", published=published, hints=("a",)
    )
    file_under(first, categories.wind, categories.oil, awkward)
    file_under(new_article("'-Quoted", kind="report", wire_version=3, urgent=True), twin)
    file_under(new_article("Long", "\n\n".join(["word " * 199 + "end"] * 70)))
    file_under(new_article("Not for us"), rejected=True)
    file_under(new_article("Automatic"), categories.gas, user=None, method=Method.AUTOMATIC)
    new_article("Waiting", external_id="shared")
    receive(desk, "feed", [IncomingArticle(title="Waiting", external_id="shared")])
    file_under(new_article("Libel", "Untrue", external_id="killed"), categories.gas)
    new_article(external_id="killed", withdrawn=True)
    return desk


@pytest.mark.postgres
@pytest.mark.parametrize("format_name", ["jsonl", "csv", "xlsx"])
def test_an_export_gives_an_empty_desk_the_same_articles(varied_desk, other_desk, format_name):
    content = exported(varied_desk, format_name)
    import_file(other_desk, io.BytesIO(content), "export")
    assert comparable(other_desk) == comparable(varied_desk)
    assert len({record["status"] for record in comparable(other_desk)}) == 5
    for desk in (varied_desk, other_desk):
        assert +Counter(import_file(desk, io.BytesIO(content), "again").counts) == {"unchanged": 8}


def test_a_withdrawn_article_is_a_notice_without_text(varied_desk):
    notice = comparable(varied_desk)[-1]
    assert (notice["id"], notice["status"]) == ("killed", "withdrawn")
    assert (notice["title"], notice["body"], notice["categories"]) == ("", "", [])


def test_ninjs_reads_back(varied_desk):
    first, *_, notice = articles(exported(varied_desk, "ninjs"))
    assert (first.title, first.source, first.hints[:2], notice.withdrawn) == ("=1+1", "@Wire", ("Wind", "Oil"), True)


def test_a_full_sheet_goes_on_in_the_next(varied_desk, monkeypatch):
    whole = articles(exported(varied_desk, "xlsx"))
    monkeypatch.setattr(workbook, "SHEET_ROWS", 4)
    content = exported(varied_desk, "xlsx")
    assert "xl/worksheets/sheet3.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert articles(content) == whole


def test_no_cell_becomes_a_formula(varied_desk, new_article):
    new_article("<r><f>1</f></r>")
    cells = [cell for row in csv.reader(io.StringIO(exported(varied_desk, "csv").decode())) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    sheet = zipfile.ZipFile(io.BytesIO(exported(varied_desk, "xlsx"))).read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet
    assert b"<f>" not in sheet


@pytest.mark.parametrize("format_name", FORMATS)
def test_an_embargoed_article_stays_in_and_an_empty_export_is_valid(desk, new_article, format_name):
    new_article(embargoed_until=timezone.now() + timedelta(hours=1))
    assert exported(desk, format_name) == b"" or articles(exported(desk, format_name)) == []


def test_only_an_admin_can_ask_for_embargoed_articles(client_of, admin, editor, new_article):
    new_article("Budget", embargoed_until=timezone.now() + timedelta(hours=1))
    assert client_of(admin).get("/articles/export/").getvalue() == b""
    assert client_of(editor).get("/articles/export/?embargoed=yes").status_code == 403
    (article,) = articles(client_of(admin).get("/articles/export/?embargoed=yes").getvalue())
    assert article.embargoed_until > timezone.now()


def test_a_download_follows_the_lists_filters(varied_desk, client_of, editor, categories, new_article, other_desk):
    new_article(desk=other_desk)
    response = client_of(editor).get(f"/articles/export/?format=csv&status=reviewed&category={categories.fuels.key}")
    assert [article.title for article in articles(response.getvalue())] == ["=1+1"]
    assert response["Content-Disposition"].endswith('.csv"')
    assert len(articles(client_of(editor).get("/articles/export/").getvalue())) == 8


def test_search_results_can_be_exported(varied_desk, client_of, editor):
    found = articles(client_of(editor).get("/articles/export/?q=automatic").getvalue())
    assert [article.title for article in found] == ["Automatic"]


def test_the_command_gives_suggestions_and_says_what_it_left_out(live_model, new_article, work):
    new_article(*story_about("oil"))
    new_article(embargoed_until=timezone.now() + timedelta(hours=1))
    work()
    out, errors = io.StringIO(), io.StringIO()
    call_command("export_articles", stdout=out, stderr=errors)
    suggestion = json.loads(out.getvalue().splitlines()[-1])["suggestions"][0]
    assert (suggestion["category"], bool(suggestion["rule"]["text"])) == ("Fuels > Oil", True)
    assert "Left out 1 article under embargo" in errors.getvalue()

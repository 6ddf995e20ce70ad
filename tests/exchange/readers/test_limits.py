import gzip
import io
import zipfile

import pytest

from newsdesk.exchange.readers import BadValue, UnreadableFile, limits
from newsdesk.exchange.readers.markup import html_to_text
from tests.exchange.readers.samples import EVERY_FORMAT, articles, nitf, ods, results, rss, xlsx


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_gzip_of_any_format_reads_the_same(name):
    assert articles(gzip.compress(EVERY_FORMAT[name].encode())) == articles(EVERY_FORMAT[name]) != []


def test_highly_compressed_files_are_refused():
    filler = b" " * 25 * limits.MB
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", filler)
    for content in (gzip.compress(filler), workbook.getvalue()):
        with pytest.raises(UnreadableFile, match="200 times its size"):
            results(content)


def test_a_small_workbook_that_spans_billions_of_cells_is_refused():
    with pytest.raises(UnreadableFile, match="more cells"):
        results(xlsx([["title"], *[[]] * 1_000_000, [None] * 16_000 + ["far"]]))
    with pytest.raises(UnreadableFile, match="spreadsheet"):
        results(ods([["title"]], repeated=16_000))


@pytest.mark.parametrize("depth", [300, 100_000])
def test_deep_nesting_is_refused(depth):
    for content in ("[" * depth + "]" * depth, nitf(text="<em>" * depth + "</em>" * depth)):
        with pytest.raises(UnreadableFile, match="256 levels"):
            results(content)


def test_sloppy_html_keeps_its_text_and_deeper_html_is_refused():
    assert html_to_text("<div>" * 900 + "Deep " * 9000) == ("Deep " * 9000).strip()
    with pytest.raises(BadValue, match="1,000 levels"):
        html_to_text("<div>" * 100_000 + "</x>" * 100_000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_feeds_own_entities_are_not_expanded(encoding):
    doctype = f'<!DOCTYPE rss [\n<!ENTITY e "{"x" * 1000}">]>\n'
    (article,) = articles(rss("<item><title>Café &e;</title></item>", doctype).encode(encoding))
    assert article.title.startswith("Café")
    assert "xx" not in article.title


def test_entities_are_not_multiplied():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(UnreadableFile):
        results(nitf(text="&e9;", doctype=f'<!DOCTYPE nitf [<!ENTITY e0 "ha">{entities}]>'))


@pytest.mark.parametrize(("limit", "name"), [("FILE_BYTES", "csv"), ("DOCUMENT_BYTES", "ninjs"), ("FEED_BYTES", "rss")])
def test_an_oversized_file_is_refused(monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(UnreadableFile, match="the limit"):
        results(EVERY_FORMAT[name])

import gzip
import io
import zipfile

import pytest

from newsdesk.exchange.readers import UnreadableFile, limits
from newsdesk.exchange.readers.markup import html_to_text
from tests.exchange.readers.samples import EVERY_FORMAT, articles, nitf, ods, results, xlsx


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


def test_deep_html_keeps_its_text():
    assert html_to_text("<div>" * 5000 + "Deep") == "Deep"


def test_entities_are_not_multiplied():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(UnreadableFile):
        results(nitf(text="&e9;", doctype=f'<!DOCTYPE nitf [<!ENTITY e0 "ha">{entities}]>'))


@pytest.mark.parametrize(("limit", "name"), [("FILE_BYTES", "csv"), ("DOCUMENT_BYTES", "ninjs"), ("FEED_BYTES", "rss")])
def test_an_oversized_file_is_refused(monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(UnreadableFile, match="the limit"):
        results(EVERY_FORMAT[name])

import csv
import io
from datetime import datetime

import pytest

from newsdesk.exchange.readers import AmbiguousDates, BadRow, Row, Skipped, UnreadableFile, outline
from tests.exchange.readers.samples import CSV, articles, ods, results, xlsx

ROWS = list(csv.reader(io.StringIO(CSV)))


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def test_a_clean_file_gives_its_values():
    first, second = articles(CSV)
    assert first.body == 'Roasters said, "beans" cost more.\n\nIt’s the third rise – in a year.'
    assert first.categories == (("Food", "coffee"), ("Markets",))
    assert (second.external_id, second.title, second.published.day) == ("2", "Oil falls <CSN>", 25)


AS_PEOPLE_SAVE_THEM = {
    "semicolons": saved(delimiter=";"),
    "tabs in UTF-16": saved(delimiter="\t").encode("utf-16"),
    "Windows": CSV.encode("cp1252"),
    "old Mac": CSV.replace("\n", "\r").encode("mac_roman"),
    "byte order mark": CSV.encode("utf-8-sig"),
    "declared separator": "sep=;\n" + saved(delimiter=";"),
    "title and empty rows": saved([["Archive, spring"], [], ROWS[0], [""] * 5, *ROWS[1:], []], delimiter=";"),
    "other headings": saved([["Article ID", " HEADLINE", "Full text", "Datum", "Category"], *ROWS[1:]]),
    "joined files": saved([*ROWS[:2], ROWS[0], ROWS[2]]),
    "day first": CSV.replace("2026-03-01", "01/03/2026").replace("2026-03-25", "25/03/2026"),
    "month first": CSV.replace("2026-03-01", "3/1/26").replace("2026-03-25", "3/25/26"),
    "dots": CSV.replace("2026-03-01", "01.03.2026").replace("2026-03-25", "25.03.2026"),
    "dots, month first": CSV.replace("2026-03-01", "03.01.2026").replace("2026-03-25", "03.25.2026"),
    "dots that prove nothing": CSV.replace("2026-03-01", "1.3.2026"),
    "ids as decimals": CSV.replace("\n2,", "\n2.0,"),
    "xlsx": xlsx(
        [ROWS[0], *([int(r[0]), r[1], r[2], datetime.fromisoformat(r[3]), r[4]] for r in ROWS[1:])], at=(2, 1)
    ),
    "ods": ods(ROWS),
}


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_THEM)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    assert articles(AS_PEOPLE_SAVE_THEM[form]) == articles(CSV)


def test_an_accent_after_much_ascii_is_read():
    content = "title,body\n" + "Plain,Nothing but plain words here\n" * 9000 + "Müller’s café,Größe – 5 €\n"
    assert articles(content.encode("cp1252"))[-1].title == "Müller’s café"


def test_a_stray_byte_in_utf_8_costs_only_its_row():
    *good, bad = results(b"title\n" + "Größe\n".encode() * 3 + b"caf\xe9\n")
    assert ([row.article.title for row in good], type(bad)) == (["Größe"] * 3, BadRow)


def test_a_summary_gives_way_to_the_story_and_a_foreign_version_is_ignored():
    (article,) = articles("summary,html,version\nShort,<p>Long</p>,2\n")
    assert (article.body, article.wire_version) == ("Long", None)


def test_a_very_long_cell_is_kept_whole():
    assert len(articles(f"title,body\nLong,{'word ' * 100_000}end\n")[0].body) == 500_003


def test_dates_that_could_be_either_are_a_question_until_answered():
    content = "title,date\nA,2026-01-05\nB,01/02/2026\n"
    with pytest.raises(AmbiguousDates, match=r"01/02/2026.*line 3"):
        results(content)
    assert [articles(content, day_first=order)[1].published.month for order in (True, False)] == [2, 1]


def test_bad_rows_name_their_line_and_spare_the_rest():
    found = results('id,title,date\n1,"Two\nlines",\n2,B,soon\n3,,\n4,Too, many,2026-01-01\n5,E,\n')
    assert [(type(result), result.line) for result in found] == [
        (Row, 2),
        (BadRow, 4),
        (BadRow, 5),
        (BadRow, 6),
        (Row, 7),
    ]
    assert "“soon” is not a date" in found[1].reason
    assert found[1].values == (("id", "2"), ("title", "B"), ("date", "soon"))


def test_an_open_quotation_mark_costs_only_its_own_row():
    found = results('id,title,body\n1,A,a\n2,"B,b\n3,C,c\n4,D,"d, too"\n')
    assert [type(result) for result in found] == [Row, BadRow, Row, Row]


def test_a_headline_may_start_with_a_quotation_in_an_unquoted_file():
    assert articles('title\tbody\n"No deal" says union\tText\n')[0].title == '"No deal" says union'


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("Category,Subcategory", "Energy,oil", [("Energy", "oil")]),
        ("Parent category,Category", "Energy,oil", [("Energy", "oil")]),
        ("Category 1,Category 2", "Energy>oil,Arts", [("Energy", "oil"), ("Arts",)]),
        ("tags", "Energy | Arts", [("Energy",), ("Arts",)]),
        ("tags,section", "opec,Energy", [("Energy",)]),
        ("categories", "\"['Energy', 'Arts']\"", [("Energy",), ("Arts",)]),
    ],
)
def test_categories_in_other_layouts(headings, cells, expected):
    assert list(articles(f"title,{headings}\nA,{cells}\n")[0].categories) == expected


def test_unknown_headings_are_named_and_can_be_mapped():
    content = "Export\nWhat,Where\nDam opens,Energy\n"
    with pytest.raises(UnreadableFile, match="“What”, “Where”"):
        results(content)
    assert [column.example for column in outline(io.BytesIO(content.encode())).columns] == ["Dam opens", "Energy"]
    assert articles(content, columns={"What": "title", "Where": "categories"})[0].categories == (("Energy",),)


def test_every_sheet_with_articles_is_read_with_its_own_row_numbers():
    found = results(xlsx([["Notes"]], [["title"], ["A"]], [["headline"], [], ["B"]], at=(2, 1)))
    assert [(result.line, result.article.title) for result in found[:2]] == [(4, "A"), (5, "B")]
    assert found[2:] == [Skipped(3, "other sheet")]

"""One tree, as many people would type or save it."""

import gzip
import io

import pytest
import xlsxwriter

from newsdesk.core.errors import Refusal
from newsdesk.taxonomy.tree import tree_of
from tests.tree_changes import import_text, paths

TREE = ["Sport", "Sport > Football", "Sport > Tennis", "Économie", "Économie > Markets", "Weather"]
TYPED = {
    "ours": "code,parent,name\ns,,Sport\nf,s,Football\nt,s,Tennis\ne,,Économie\nm,e,Markets\nw,,Weather",
    "ours without headings": "s,,Sport\nf,s,Football\nt,s,Tennis\ne,,Économie\nm,e,Markets\nw,,Weather",
    "ours, saved in Germany": "Our tree;;\n\n Name ;CODE;Parent\nFootball;f;S\nTennis;t;s\n;;\nSport;s;\n"
    "Économie;e;-\nMarkets;m;e\nWeather;w;\n",
    "a database dump": "term_id\tname\tparent_id\n1\tSport\t0\n2\tFootball\t1\n3\tTennis\t1\n4\tÉconomie\t0\n"
    "5\tMarkets\t4\n6\tWeather\t0",
    "codes beside parents' names": "ID,Parent,Name\n1,Sport,Football\n2,Sport,Tennis\n3,Économie,Markets\n4,,Weather",
    "parent and name": "Parent,Name\nSport,Football\nsport,Tennis\nÉconomie,Markets\n,Weather",
    "parent and child": "Parent,Child\nSport,Football\nSport,Tennis\nÉconomie,Markets\nWeather,",
    "child, with no parent": "parent,child\nSport,Football\nSport,Tennis\nÉconomie,Markets\n,Weather",
    "parents written once": "Category;Sub-category\nSport;Football\n;Tennis\nÉconomie;\n;Markets\nWeather;",
    "children in one cell": 'Section,Subsections\nSport,"Football, Tennis"\nÉconomie,Markets\nWeather,',
    "section and topic": "Section,Topic\nSport,Football\nSport,Tennis\nÉconomie,Markets\nWeather,",
    "German headings": "Ressort;Unterressort\nSport;Football\nSport;Tennis\nÉconomie;Markets\nWeather;",
    "levels": "Level 1,Level 2,Level 3\nSport,,\n,Football,\n,,Cup\n,Tennis,\nÉconomie,Markets,\nWeather,,",
    "two bare columns": "Sport,Football\nSport,Tennis\nÉconomie,Markets\nWeather",
    "pasted from a sheet": "Sport\tFootball\n\tTennis\nÉconomie\tMarkets\nWeather\t",
    "a column of paths": "Code,Category\n1,Sport > Football\n2,Sport > Tennis\n3,Économie > Markets\n4,Weather",
    "paths": "Sport > Football\nSport>Tennis\n\nÉconomie › Markets\nWeather\nSPORT > football",
    "paths with slashes": "Sport/Football\nSport / Tennis\nÉconomie/Markets\nWeather",
    "spaces": "Sport\n  Football\n  Tennis\nÉconomie\n    Markets\nWeather",
    "tabs, under a title": "Our categories\n==============\nSport\n\tFootball\n\tTennis\nÉconomie\n\tMarkets\nWeather",
    "bullets": "- Sport\n  - Football\n  - Tennis\n- Économie\n  * Markets\n- Weather",
    "dashes for children": "Sport\n-Football\n- Tennis\nÉconomie\n— Markets\nWeather",
    "from a word processor": "•\tSport\no\tFootball\no\tTennis\n•\tÉconomie\no\tMarkets\n•\tWeather",
    "numbers": "1. Sport\n1.1 Football\n1.2 Tennis\n2. Économie\n2.1 Markets\n3. Weather",
    "numbers and letters": "1) Sport\na) Football\nb) Tennis\n2) Économie\na) Markets\n3) Weather",
    "Markdown": "# Categories\n## Sport\n- Football\n- Tennis\n## Économie\n- Markets\n## Weather",
    "colons": "Sport: Football, Tennis\nÉconomie: Markets\nWeather",
    "groups": "Sport:\nFootball\nTennis\n\nÉconomie:\nMarkets\n\nWeather:",
    "arrows": "Sport => Football\nSport -> Tennis\nÉconomie => Markets\nWeather",
    "an outline": "I. Sport\nA. Football\nB. Tennis\nII. Économie\nA. Markets\nIII. Weather",
    "capitals and numbers": "A. Sport\n1. Football\n2. Tennis\nB. Économie\n1. Markets\nC. Weather",
    "a Markdown table": "```\n| Parent | Child |\n|---|:--:|\n| Sport | Football |\n| Sport | Tennis |\n"
    "| Économie | Markets |\n| Weather | |\n```",
    "from WordPress's screen": "Name\tSlug\tCount\nSport\ts\t3\n— Football\tf\t2\n— Tennis\tt\t1\nÉconomie\te\t1\n"
    "— Markets\tm\t1\nWeather\tw\t0",
    "one heading unknown": "Section,Detail\nSport,Football\nSport,Tennis\nÉconomie,Markets\nWeather,",
}


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number + 1, 1, row)
    return file.getvalue()


@pytest.mark.parametrize("text", TYPED.values(), ids=TYPED)
def test_every_way_of_typing_gives_the_same_tree(desk, text):
    import_text(desk, text)

    assert paths(desk) == TREE
    assert import_text(desk, text).summary == "Nothing to change"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding_line_ends_and_packing_make_no_difference(desk, encoding):
    import_text(desk, gzip.compress(TYPED["spaces"].replace("\n", "\r\n").encode(encoding)))

    assert paths(desk) == TREE


def test_a_workbooks_table_is_found_on_any_sheet(desk):
    rows = [line.split(";") for line in TYPED["parents written once"].splitlines()]
    imported = import_text(desk, workbook(Notes=[["Agreed in March"]], Tree=[["Spring review"], *rows]))

    assert (paths(desk), imported.notes) == (TREE, ("Only the sheet “Tree” was read.",))


def test_names_in_a_workbook_may_be_indented(desk):
    import_text(desk, workbook(Tree=[[line] for line in TYPED["spaces"].splitlines()]))

    assert paths(desk) == TREE


@pytest.mark.parametrize(
    "names",
    [
        ["Arts, culture and media", "Sport", "Crime, law and justice"],
        ["Film/TV", "Science - basic", "Covid: the inquiry", "Age >65"],
        ["1. FC Example", "+size fashion", "#MeToo", "[Archive]", "2026"],
        ["Paris (France, EU)", "Rome (Italy, EU)"],
        ["J. Smith", "K. Jones"],
        ["NATO", "Sport", "EU", "Weather"],
        ["Arts, culture, entertainment and media"],
    ],
)
def test_punctuation_in_a_plain_list_is_part_of_the_names(desk, names):
    import_text(desk, "\n".join(names))

    assert paths(desk) == names


@pytest.mark.parametrize("text", ["Sport, Politics, Weather", "Sport; Politics; Weather;"])
def test_names_may_be_typed_on_one_line(desk, text):
    import_text(desk, text)

    assert paths(desk) == ["Sport", "Politics", "Weather"]


def test_blocks_may_be_headed_in_capitals(desk):
    import_text(desk, "SPORT\nFootball\nNBA\n\nBUSINESS\nMarkets")

    assert paths(desk) == ["SPORT", "SPORT > Football", "SPORT > NBA", "BUSINESS", "BUSINESS > Markets"]


def test_a_column_of_counts_or_notes_is_left_out_and_named(desk):
    imported = import_text(desk, "Category,Articles\nSport,12\nWeather,4")

    assert (paths(desk), imported.notes) == (["Sport", "Weather"], ("Columns that were not read: “Articles”.",))


@pytest.mark.parametrize(
    "text",
    [
        "Our subjects\n\n<http://example.org/1>\tSport\n<http://example.org/2>\tWeather",
        "<http://example.org/1>;Sport;checked\n<http://example.org/2>;Weather;checked",
        "Sport,http://example.org/1\nWeather,http://example.org/2",
    ],
)
def test_subjects_are_known_by_their_uris_however_they_were_saved(desk, text):
    import_text(desk, text)

    found = [(node.path, node.uri) for node in tree_of(desk).active]
    assert found == [("Sport", "http://example.org/1"), ("Weather", "http://example.org/2")]


def test_deeper_levels_become_aliases(desk):
    imported = import_text(desk, "Sport > Football > Cups > World Cup\nSport > Football > Leagues")

    assert tree_of(desk).active[1].aliases == ("Cups", "Leagues", "World Cup")
    assert "aliases: 3 concepts" in imported.notes[0]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "no categories"),
        ("code,parent,name\n", "no categories"),
        ("code,parent,name\na,,A\nb,nope,B", "Line 3: The parent “nope” is not the code of any category"),
        ("code,parent,name\na,,A\nA,,B", "Line 3: The code “A” is already used on line 2"),
        ("code,parent,name\na,,Same\nb,,same", "Line 3: “same” is also on line 2"),
        ("code,parent,name\na,b,A\nb,a,B", "go round in a circle"),
        ("code,parent,name\na,,A\nb,a,", "Line 3: This row has no name"),
        ("code,parent,name\na,,Arts, culture", "Line 2 has more cells than headings"),
        ('code,parent,name\na,,"Open\nb,,B', "Line 2: A quotation mark"),
        ("Sport,Football,Tennis\nBusiness,Markets,Banks", "Add a row of headings"),
        ("Category,Subcategory 1,Subcategory 2\nSport,Football,Tennis", "Add a row of headings"),
        ("id,title,body,categories\n1,Oil up,It rose.,Energy", "holds articles"),
        ("Fine\n" + "x" * 201, "Line 2: The name"),
        (" > ".join("x" * 30), "at most 20 levels"),
        ("x\n" * 100_001, "over 100,000 rows"),
        ('// exported\n{\n"conceptSet": []\n}', "JSON is damaged"),
        (b"%PDF-1.7", "PDF"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_bad_file_is_refused_whole_with_its_cause(desk, content, reason):
    with pytest.raises(Refusal, match=reason):
        import_text(desk, content)
    assert paths(desk) == []

import io
import json

import pytest
from django.core.management import CommandError, call_command

from newsdesk.articles.models import Article, Status, SuggestionRequest
from newsdesk.review.models import Decision, Method
from newsdesk.taxonomy.models import Category
from newsdesk.taxonomy.tree import tree_of
from tests.exchange.readers.samples import post, wordpress

ARCHIVE = "id,title,categories\n1,Crude falls,Fuels > Oil; Markets\n2,Barrels pile up,OIL\n3,Unfiled,\n"


@pytest.fixture
def run_import(desk, tmp_path):
    def run(*contents, flags=()):
        paths = [tmp_path / f"file-{number}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content, encoding="utf-8")
        out, run.errors = io.StringIO(), io.StringIO()
        call_command("import_articles", *map(str, paths), *flags, stdout=out, stderr=run.errors)
        return out.getvalue()

    return run


def filed(desk):
    paths = tree_of(desk).paths
    current = Decision.objects.filter(is_current=True).order_by("article")
    return [[paths[key] for key in decision.categories] for decision in current]


@pytest.mark.postgres
def test_an_archive_builds_the_tree_and_a_second_import_adds_nothing(run_import, desk):
    assert "3 articles added, 2 filed as the file says, 3 categories created." in run_import(ARCHIVE)
    assert "0 articles added, 3 already here." in run_import(ARCHIVE)
    assert filed(desk) == [["Fuels > Oil", "Markets"], ["Fuels > Oil"]]
    assert list(Decision.objects.values_list("method", flat=True)) == [Method.IMPORTED] * 2
    assert SuggestionRequest.objects.get().article.title == "Unfiled"


def test_for_review_ignores_categories(run_import):
    run_import(ARCHIVE, flags=["--for-review"])
    assert (Article.objects.waiting().count(), Category.objects.count()) == (3, 0)


def test_unknown_categories_are_listed_and_no_file_is_stored(run_import, categories, desk):
    files = ARCHIVE, "title,category\nA,Power > Tidal\nB,Sport\n"
    with pytest.raises(CommandError, match=r"“Power > Tidal”, “Sport”.*--create-categories"):
        run_import(*files)
    assert not Article.objects.exists()
    run_import(*files, flags=["--create-categories"])
    assert filed(desk)[2:] == [["Power > Tidal"], ["Sport"]]


def test_names_match_as_people_type_them(run_import, categories, desk):
    run_import('title,category\nA, fuels>  OIL\nB,"Wind, solar"\n')
    assert filed(desk) == [["Fuels > Oil"], ["Power > Wind", "Power > Solar"]]


def test_a_comma_may_be_part_of_a_name(run_import, desk):
    run_import('title,category\nA,"Arts, culture and media"\nB,Arts\n')
    assert filed(desk) == [["Arts, culture and media"], ["Arts"]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["grain,wheat"], [["grain", "wheat"]]),
        (["oil, gas", "gas, oil", "oil, ship"], [["oil", "gas"], ["gas", "oil"], ["oil", "ship"]]),
        (["Fuels > Oil, Markets", "Markets", "Oil"], [["Fuels > Oil", "Markets"], ["Markets"], ["Fuels > Oil"]]),
        (["oil,gas", "Crime, law and justice"], [["oil", "gas"], ["Crime, law and justice"]]),
        (["Arts, crafts", "ARTS, CRAFTS"], [["Arts, crafts"], ["Arts, crafts"]]),
    ],
)
def test_a_list_with_commas_does_not_become_one_category(run_import, desk, cells, expected):
    run_import("title,category\n" + "".join(f'Story {number},"{cell}"\n' for number, cell in enumerate(cells)))
    assert filed(desk) == expected


def test_our_own_export_never_has_lists_with_commas(run_import, desk):
    run_import(json.dumps({"key": "k", "title": "A", "categories": ["Oil", "Gas", "Oil, Gas"]}))
    assert filed(desk) == [["Oil", "Gas", "Oil, Gas"]]


@pytest.mark.postgres
def test_bad_rows_are_reported_and_good_ones_kept(run_import):
    content = "title,date,category\nA,,Fuels > Prices\nB,so\0on,Power > Prices\nC,,Power > Prices\nD,,Prices\n"
    with pytest.raises(CommandError, match="2 rows could not be imported"):
        run_import(content)
    assert "line 3: “soon” is not a date" in run_import.errors.getvalue()
    assert "line 5: “Prices” could be “Fuels > Prices” or “Power > Prices”" in run_import.errors.getvalue()
    assert Article.objects.count() == 2


def test_ambiguous_dates_need_a_flag(run_import):
    with pytest.raises(CommandError, match="--day-first or --month-first"):
        run_import("title,date\nA,01/02/2026\n")
    run_import("title,date\nA,01/02/2026\n", flags=["--month-first"])
    assert Article.objects.get().published.month == 1


def test_columns_can_be_named(run_import):
    with pytest.raises(CommandError, match="no column “Who”"):
        run_import("What,Desk\nA,Energy\n", flags=["--column", "Who=title"])
    run_import("What,Desk\nA,Energy\n", flags=["--column", "what=title", "--column", "Desk=categories"])
    assert Article.objects.get().status == Status.REVIEWED


def test_a_corrected_archive_refiles_its_own_labels_but_never_a_persons(run_import, desk, categories, file_under):
    run_import(ARCHIVE)
    file_under(Article.objects.get(external_id="1"), categories.wind)
    run_import("id,title,categories\n1,Crude falls,Gas\n2,Barrels pile up,Gas\n3,Unfiled,Gas\n")
    assert filed(desk) == [["Power > Wind"], ["Fuels > Gas"], ["Fuels > Gas"]]


def test_rows_that_disagree_about_one_article_do_not_refile_it_on_every_run(run_import):
    for _ in range(2):
        run_import("id,title,categories\n1,A,Oil\n1,A,Gas\n")
    assert Decision.objects.count() == 1


def test_a_wordpress_export_brings_its_whole_tree(run_import, desk):
    assert "Skipped: 1 draft." in run_import(wordpress(post("A", ["brent"]), post("B", status="draft")))
    assert sorted(tree_of(desk).paths.values()) == ["Arts", "Energy", "Energy > Oil & gas"]
    assert filed(desk) == [["Energy > Oil & gas"]]


def test_a_file_that_is_cut_short_stores_nothing(run_import):
    with pytest.raises(CommandError, match="cut short"):
        run_import(wordpress(post("A"), post("B"))[:-60])
    assert not Article.objects.exists()


def test_a_foreign_key_column_never_overwrites_another_story(run_import):
    rows = [{"key": "7", "title": "Dam opens"}, {"key": "7", "title": "Port strike"}]
    for _ in range(2):
        run_import("\n".join(map(json.dumps, rows)))
    assert Article.objects.count() == 2

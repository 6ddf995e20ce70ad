import pytest

from newsdesk.articles.models import Article
from newsdesk.articles.search import matching

pytestmark = pytest.mark.postgres


@pytest.fixture
def search(editor, client_of):
    client = client_of(editor)
    return lambda typed, **query: client.get("/search/", {"q": typed, **query})


def titles(response):
    return [row.heading for row, *_ in response.context.get("results", [])]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("BARREL", {"Crude", "Heat"}),
        ("electricite", {"Réseau"}),
        ("réseau", {"Réseau"}),
        ("<CSN>", {"Crude"}),
        ("F-35", {"Jets"}),
        ("who", {"Jets"}),
        ('"heat pump"', {"Heat"}),
        ('"pump heat"', set()),
        ("barrels -pump", {"Crude"}),
        ("electr*", {"Réseau"}),
        ("crude pump", set()),
        ("crude OR pump", {"Crude", "Heat"}),
        ("barrel AND pump", {"Heat"}),
        ('barrel "heat pump" OR electr* OR jets', {"Heat"}),
        ("barrel OR jets -pump -who", {"Crude"}),
        ("crude or pump", set()),
        ("crude OR", {"Crude"}),
    ],
)
def test_it_finds_words_as_people_type_them(search, new_article, typed, expected):
    new_article("Crude", "Cincinnati Gas <CSN> bought ten barrels.")
    new_article("Heat", "A heat pump saves a barrel.")
    new_article("Réseau", "L’électricité coûte moins.")
    new_article("Jets", "The WHO has no F-35.")

    assert set(titles(search(typed))) == expected


@pytest.mark.parametrize(
    "typed", ['"', "*", "a:b & (c | !d", "NEAR(x y) AND", "OR OR", "'; --", "\x00", "-", "\\", "é" * 900]
)
def test_no_input_is_taken_for_an_engines_syntax(search, new_article, typed):
    new_article("Plain")

    assert titles(search(typed)) == []


def test_a_match_in_the_title_comes_first(search, new_article):
    new_article("Tanker stuck", "It blocks the canal.")
    new_article("Canal blocked", "A tanker is stuck.")
    new_article("Other news", "Nothing is stuck.")

    assert titles(search("tanker")) == ["Tanker stuck", "Canal blocked"]


def test_results_are_counted_by_the_tree_and_narrowed_by_a_group(search, categories, new_article, file_under):
    file_under(new_article("Both", "tariff"), categories.oil, categories.gas)
    file_under(new_article("Oil alone", "tariff"), categories.oil)
    file_under(new_article("Elsewhere", "nothing"), categories.wind)
    new_article("Unfiled", "tariff")

    groups = search("tariff").context["groups"]
    assert [(group.name, len(group.article_ids)) for group in groups] == [("Fuels", 2), ("Other", 1)]
    assert [(group.name, len(group.article_ids)) for group in groups[0].children] == [("Oil", 2), ("Gas", 1)]
    assert titles(search("tariff", group=categories.gas.key)) == ["Both"]
    assert titles(search("tariff", group="other")) == ["Unfiled"]


def test_a_group_reaches_past_the_latest_matches(search, categories, new_article, file_under, monkeypatch):
    monkeypatch.setattr(matching, "MAX_MATCHES", 1)
    file_under(new_article("Old", "tariff"), categories.oil)
    file_under(new_article("New", "tariff"), categories.gas)

    assert titles(search("tariff")) == ["New"]
    assert titles(search("tariff", group=categories.oil.key)) == ["Old"]


def test_the_index_follows_changes_and_keeps_to_the_desk(search, new_article, other_desk):
    changed, removed = new_article("Dam opens"), new_article("Dam shuts")
    new_article("Dam of another desk", desk=other_desk)
    Article.objects.filter(pk=changed.pk).update(title="Weir opens")
    removed.delete()

    assert (titles(search("dam")), titles(search("weir"))) == ([], ["Weir opens"])


def test_an_excerpt_marks_the_match_and_keeps_markup_as_text(search, new_article):
    new_article("Long", "Filler words. " * 40 + "Then <b>barrels</b> & more.")

    assert "Then &lt;b&gt;<mark>barrels</mark>&lt;/b&gt; &amp; more." in search("barrel").text


def test_the_title_is_marked_too_whatever_the_accents_and_endings(search, new_article):
    new_article("Société <CSN> sold", "Two companies bid.")

    page = search("societe company").text
    assert "<mark>Société</mark> &lt;CSN&gt; sold" in page
    assert "Two <mark>companies</mark> bid." in page

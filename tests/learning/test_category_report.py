import pytest

from newsdesk.learning import plans
from newsdesk.learning.category_results import results_of
from newsdesk.learning.rulebooks import rulebook_of
from newsdesk.learning.training import train_version
from newsdesk.taxonomy.models import Category
from newsdesk.taxonomy.tree import tree_of
from tests.learning.archives import file_about, receive_about, suggested_for
from tests.stories import BEATS

HTMX = {"headers": {"HX-Request": "true"}}


def results_for(desk, category):
    tree = tree_of(desk)
    return results_of(desk, tree, tree.nodes[category.key])


def test_it_names_what_a_category_is_confused_with(desk, categories, archive):
    file_about(desk, BEATS["oil"], [categories.gas], 3)
    train_version(desk)

    oil, gas = results_for(desk, categories.oil), results_for(desk, categories.gas)

    assert oil.confusions[0].other.name == "Gas"
    assert oil.confusions[0].instead_of == gas.confusions[0].lost_to > 0
    assert oil.quality.precision < 1
    assert gas.quality.recall < 1


def test_a_higher_threshold_previews_fewer_suggestions(desk, categories, trained):
    found = results_for(desk, categories.oil)

    suggested = [tally.right + tally.wrong for tally in found.curve]
    assert suggested == sorted(suggested, reverse=True)
    assert {tally.examples for tally in found.curve} == {12}
    assert found.at(round(100 * found.model_threshold)).right == found.quality.right


def test_a_threshold_applies_at_once_and_can_be_taken_back(desk, categories, trained, admin, client_of, work):
    address, doubtful = f"/manage/categories/{categories.oil.key}/threshold/", "crude barrels pipeline methane storage"
    [waiting] = receive_about(desk, BEATS["oil"], 1)
    work()
    before, first_set = suggested_for(desk, doubtful), waiting.suggestion_sets.get(is_current=True)
    percent = 99 if "Oil" in before else 1
    assert f"At {percent}%" in client_of(admin).get(address, {"percent": percent}, **HTMX).text
    assert suggested_for(desk, doubtful) == before

    client_of(admin).post(address, {"percent": percent})
    work()
    assert ("Oil" in suggested_for(desk, doubtful)) != ("Oil" in before)
    assert waiting.suggestion_sets.get(is_current=True).created > first_set.created

    assert client_of(admin).post(address, {"percent": 100}).status_code == 422
    client_of(admin).post(address, {"percent": percent, "reset": ""})
    assert suggested_for(desk, doubtful) == before


def test_each_rule_shows_articles_that_meet_it(desk, categories, trained):
    [link] = rulebook_of(desk, tree_of(desk).nodes[categories.wind.key]).links

    assert link.supporting[0].articles
    for ending in link.supporting:
        assert all(word in article.body for article in ending.articles for word in ending.rule.words)


def test_one_click_blocks_a_word_and_another_takes_that_back(desk, admin, client_of):
    client, address = client_of(admin), "/manage/classifier/blocklist/"

    assert 'aria-pressed="true"' in client.post(address, {"block": "Wednesday"}, **HTMX).text
    client.post(address, {"block": "said"}, **HTMX)
    client.post(address, {"block": "Said"}, **HTMX)
    client.post(address, {"unblock": "wednesday"}, **HTMX)

    assert plans.settings_of(desk).blocklist == ("Said",)
    assert client.post(address, {"block": "x" * 101}).status_code == 422


def test_a_merged_category_leads_to_its_target_which_shows_both_trees(desk, categories, trained, admin, client_of):
    categories.gas.merged_into = categories.oil
    categories.gas.save()

    page = client_of(admin).get(f"/manage/categories/{categories.gas.key}/report/", follow=True)
    rules = client_of(admin).get(f"/manage/categories/{categories.oil.key}/rules/")

    assert (page.context["category"].name, page.context["results"].quality.examples) == ("Oil", 24)
    assert "learned Gas and Oil separately" in page.text
    assert rules.text.index("Rules that speak for it<") < rules.text.index("learned as Gas")


@pytest.mark.parametrize(
    ("examples", "advice"), [(0, "It needs examples."), (3, "It needs more examples."), (12, "enough to learn from")]
)
def test_it_says_whether_more_examples_are_needed(desk, archive, admin, client_of, examples, advice):
    nuclear = Category.objects.create(desk=desk, name="Nuclear")
    file_about(desk, "reactor uranium enrichment fission", [nuclear], examples)
    train_version(desk)

    assert advice in client_of(admin).get(f"/manage/categories/{nuclear.key}/report/").text
    assert client_of(admin).get(f"/manage/categories/{nuclear.key}/rules/").status_code == 200

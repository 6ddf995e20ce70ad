import pytest

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.core.errors import Refusal
from newsdesk.learning.examples import desk_examples
from newsdesk.learning.training import train_now
from newsdesk.review import catching_up
from newsdesk.review.decisions import Verdict, decide
from newsdesk.review.models import Method
from newsdesk.suggesting import versions
from newsdesk.suggesting.advice import Adviser
from newsdesk.suggesting.cold_start import DROPS_TO_GIVE_UP, ENOUGH_EXAMPLES, cues_of
from newsdesk.suggesting.shown import show_current
from newsdesk.taxonomy.tree import tree_of
from tests.learning.archives import file_beats, receive_about
from tests.stories import BEATS, story_about
from tests.tree_changes import add, change


def suggested(desk, title, body=""):
    adviser = Adviser(desk)
    [prediction] = adviser.predict([IncomingArticle(title=title, body=body)])
    return {adviser.tree.paths[made.category]: made.rule.written_by_desk for made in prediction.suggestions}


def likely(desk, category):
    tree = tree_of(desk)
    node = tree.nodes[category.key]
    return catching_up.likely_articles(desk, tree, node, cues_of(node, tree))


def label_for(desk, article, category):
    corpus = desk_examples(desk)
    [example] = [
        e for e, origin in zip(corpus.examples, corpus.origins, strict=True) if origin.article_id == article.pk
    ]
    return "yes" if category.key in example.categories else "unknown" if category.key in example.unknown else "no"


@pytest.fixture
def answer(client_of, admin):
    def give(category, article, word):
        article.refresh_from_db()
        url = f"/manage/categories/{category.key}/older/{article.pk}/"
        return client_of(admin).post(url, {"answer": word, "version": article.version}, headers={"HX-Request": "true"})

    return give


def test_a_new_category_is_suggested_at_once_for_articles_that_already_wait(
    desk, categories, live_model, new_article, work
):
    article = new_article("Electrolysers ordered for the north")
    work()
    add(desk, "Hydrogen", categories.power, keywords=["electrolyser"])
    work()

    [shown] = show_current(article, tree_of(desk)).suggestions
    assert (shown.category.path, shown.rule.written_by_desk) == ("Power > Hydrogen", True)
    assert "Electrolysers" in shown.rule.words


def test_keywords_add_to_what_the_model_is_sure_of(desk, categories, live_model):
    add(desk, "Hydrogen")
    title, body = story_about("wind")

    assert suggested(desk, title, f"{body} Hydrogen too.") == {"Power > Wind": False, "Hydrogen": True}


def test_names_that_say_nothing_do_not_suggest(desk, categories):
    add(desk, "Other", categories.fuels)
    add(desk, "Prices", categories.fuels)
    add(desk, "Prices", categories.power)

    assert suggested(desk, "Other power prices") == {}


def test_a_parents_keywords_give_way_to_its_child(desk):
    add(desk, "Football and tennis", add(desk, "Sport", keywords=["match"]))

    assert suggested(desk, "A long match") == {"Sport": True}
    assert suggested(desk, "A long tennis match") == {"Sport > Football and tennis": True}


def test_a_merged_categorys_keywords_speak_for_its_target_and_a_retired_ones_are_silent(desk, categories):
    change(desk, "merge", add(desk, "Hydrogen", keywords=["electrolyser"]), categories.gas)
    assert suggested(desk, "Electrolysers") == {"Fuels > Gas": True}

    change(desk, "retire", categories.fuels)
    assert suggested(desk, "Electrolysers") == {}


def test_a_name_that_editors_keep_dropping_stops_and_the_desks_keywords_stay(desk, categories, editor, work):
    file_beats(desk, categories)
    add(desk, "Society", keywords=["charity"])
    articles = receive_about(desk, f"{BEATS['oil']} society societies", DROPS_TO_GIVE_UP)
    work()
    for article in articles:
        seen = article.suggestion_sets.get(is_current=True).pk
        decide(desk, Verdict(article.pk, article.version, [categories.oil.key], suggestion_set_id=seen), editor)
    assert "Society" in suggested(desk, "Society")

    train_now(desk)

    assert ("Society" in suggested(desk, "Society"), "Society" in suggested(desk, "Charity")) == (False, True)


def test_the_learned_link_takes_over_as_examples_arrive(desk, categories, new_article, file_under):
    def file_stories(beat, numbers):
        for n in numbers:
            file_under(new_article(*story_about(beat, number=n)), getattr(categories, beat))

    def file_hydrogen(numbers):
        for n in numbers:
            file_under(new_article(f"Plant {n} gets electrolysers", f"Ammonia exports follow in year {n}."), hydrogen)
        train_now(desk)
        versions.go_live(desk.model_versions.first())

    for beat in list(BEATS)[:2]:
        file_stories(beat, range(12))
    train_now(desk)
    hydrogen = add(desk, "Hydrogen", keywords=["fuel cell"])
    file_stories("oil", range(12, 24))
    title, body = story_about("oil")

    file_hydrogen(range(1))
    assert suggested(desk, title, f"{body} Hydrogen too.").get("Hydrogen") is True
    file_hydrogen(range(1, ENOUGH_EXAMPLES + 3))
    assert suggested(desk, "New electrolysers", "Ammonia exports follow.") == {"Hydrogen": False}
    assert "Hydrogen" not in suggested(desk, title, f"{body} A fuel cell too.")


@pytest.mark.postgres
def test_only_likely_articles_from_before_the_category_are_offered(desk, categories, new_article, file_under):
    in_title, in_body = new_article("Electrolysers ordered"), new_article("Plans", "Some of it is green hydrogen.")
    for article in (in_title, in_body, new_article("Nothing to do with it")):
        file_under(article, categories.gas)
    file_under(new_article("Hydrogen bomb film"), rejected=True)
    file_under(new_article("Hydrogen, filed by the model"), categories.gas, method=Method.AUTOMATIC)
    new_article("Hydrogen, still waiting")
    hydrogen = add(desk, "Hydrogen", keywords=["electrolyser", 'odd "quote" OR *'])
    file_under(new_article("Hydrogen, judged with the category on offer"), categories.gas)

    assert likely(desk, hydrogen) == [in_title.pk, in_body.pk]


def test_an_archive_that_never_uses_a_category_is_asked_about_it(desk, categories, new_article, file_under):
    article = new_article("Solar and wind farms")
    file_under(article, categories.gas, method=Method.IMPORTED)
    file_under(new_article(), categories.wind, method=Method.IMPORTED)

    assert (likely(desk, categories.solar), likely(desk, categories.wind)) == ([article.pk], [])


def test_yes_and_no_become_labels_for_that_category_alone(desk, categories, new_article, file_under, answer):
    yes, no, skipped = articles = [new_article(f"Hydrogen and ammonia, part {n}") for n in range(3)]
    for article in articles:
        file_under(article, categories.gas)
    hydrogen, ammonia = add(desk, "Hydrogen"), add(desk, "Ammonia")
    file_under(new_article(), hydrogen, ammonia)
    answer(hydrogen, yes, "yes")
    answer(hydrogen, no, "no")

    assert [label_for(desk, article, hydrogen) for article in articles] == ["yes", "no", "unknown"]
    assert [label_for(desk, article, ammonia) for article in articles] == ["unknown"] * 3
    assert yes.decisions.get(is_current=True).categories == [categories.gas.key, hydrogen.key]
    assert (likely(desk, hydrogen), len(likely(desk, ammonia))) == ([skipped.pk], 3)

    answer(hydrogen, yes, "undo")
    answer(hydrogen, no, "undo")
    assert [label_for(desk, article, hydrogen) for article in articles] == ["unknown"] * 3


def test_an_answer_from_a_stale_page_is_refused(desk, categories, new_article, file_under, admin):
    article = new_article("Hydrogen")
    file_under(article, categories.gas)
    node = tree_of(desk).nodes[categories.oil.key]

    for say in (catching_up.say_yes, catching_up.say_no):
        with pytest.raises(Refusal, match="changed after you opened it"):
            say(desk, node, article.pk, 1, admin)

import io

import pytest

from newsdesk.exchange.readers import BadRow, Skipped, UnreadableFile, declared_categories
from newsdesk.exchange.readers.dates import UNTIL_FURTHER_NOTICE
from tests.exchange.readers.samples import ATOM, articles, newsml, nitf, post, results, rss, wordpress


def test_atom_prefers_content_and_keeps_plain_titles_plain():
    (article,) = articles(ATOM, base_url="https://grid.example/feed")
    assert (article.title, article.body, article.url) == ("Oil <CSN>", "One.", "https://grid.example/oil")


def test_a_stray_ampersand_or_a_bad_date_loses_no_item():
    found = articles(rss("<item><title>Oil & gas</title><pubDate>soon</pubDate></item><item><title>B</title></item>"))
    assert [(article.title, article.published) for article in found] == [("Oil & gas", None), ("B", None)]


def test_feed_tags_are_hints_and_an_id_is_no_link():
    (article,) = articles(rss("<item><title>A</title><guid>17</guid><category>Oil</category></item>"))
    assert (article.external_id, article.url, article.hints, article.categories) == ("17", "", ("Oil",), ())


def test_a_feed_is_read_in_the_charset_that_its_server_names():
    content = rss("<item><title>Нефть</title></item>").encode("koi8-r")
    assert articles(content, content_type="text/xml; charset=koi8-r")[0].title == "Нефть"


def test_newsml_item():
    (article,) = articles(newsml())
    assert (article.title, article.body, article.source) == ("Dam opens", "One.\n\nTwo.", "Wire")
    assert (article.wire_version, article.urgent, article.hints) == (3, True, ("energy",))
    assert article.published.isoformat() == "2026-03-01T09:30:00+10:30"


def test_a_newsml_message_counts_what_it_skips():
    message = f"<newsMessage><itemSet><packageItem/>{newsml(kind='ninat:picture')}{newsml()}</itemSet></newsMessage>"
    assert [result.what for result in results(message) if isinstance(result, Skipped)] == ["package", "picture"]


def test_an_embargo_is_never_lost():
    assert articles(newsml("<embargoed/><edNote>Until he speaks</edNote>"))[0].embargoed_until == UNTIL_FURTHER_NOTICE
    assert articles(newsml("<embargoed/>"))[0].embargoed_until is None
    assert articles(nitf('management-status="embargoed"'))[0].embargoed_until == UNTIL_FURTHER_NOTICE
    assert isinstance(results(newsml("<embargoed>noon</embargoed>"))[0], BadRow)


def test_cancellations_are_withdrawals():
    assert articles(newsml('<pubStatus qcode="stat:canceled"/>', content=""))[0].withdrawn
    story, earlier = articles(nitf('management-doc-idref="n-0" management-idref-status="canceled"'))
    assert (story.withdrawn, earlier.withdrawn, earlier.external_id) == (False, True, "n-0")


def test_nitf_versions_share_the_key_that_their_ids_start_with():
    (article,) = articles(nitf(docdata='<du-key key="n-1" version="3"/>'))
    assert (article.external_id, article.wire_version) == ("n-1", 3)
    assert articles(nitf(docdata='<du-key key="weather" version="3"/>'))[0].external_id == "n-1_2"


def test_named_characters_are_read_without_their_dtd():
    assert articles(nitf(text="Caf&eacute; open", doctype='<!DOCTYPE nitf SYSTEM "nitf.dtd">'))[0].body == "Café open"


def test_an_external_entity_is_never_loaded(tmp_path):
    (tmp_path / "note").write_text("private")
    doctype = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "note").as_uri()}">]>\n'
    for content in (nitf(text="A &e;", doctype=doctype), rss("<item><title>A &e;</title></item>", doctype)):
        (article,) = articles(content)
        assert "private" not in article.title + article.body


def test_wordpress_posts_are_filed_on_two_levels():
    content = wordpress(post("A", ["energy", "brent", "arts"]), post("B", ["uncategorized"]))
    filed, unfiled = articles(content)
    assert (filed.categories, unfiled.categories) == ((("Energy", "Oil & gas"), ("Arts",)), ())
    assert (filed.body, filed.published.isoformat()) == ("One.\n\nTwo.", "2026-03-01T09:30:00+00:00")
    assert declared_categories(io.BytesIO(content.encode())) == (("Energy", "Oil & gas"), ("Energy",), ("Arts",))


def test_wordpress_drafts_and_protected_posts_stay_out():
    content = wordpress(post("A", status="draft"), post("B", more="<wp:post_password>x</wp:post_password>"))
    assert [result.what for result in results(content)] == ["draft", "protected post"]


def test_wordpress_debris_is_dropped():
    content = "\n\n" + wordpress(post("A", text='[caption id="1"]A dam[/caption] [sic]\x03'))
    assert articles(content)[0].body == "A dam [sic]"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<NewsML/>", "NewsML 1"), ("<!doctype html><html>", "web page"), ("<a/>", "“a”"), (nitf()[:-20], "cut short")],
)
def test_other_xml_is_refused_by_name(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        results(content)


@pytest.mark.parametrize(
    "note",
    ['<media:description type="plain">A caption</media:description>', "<itunes:summary>A caption</itunes:summary>"],
)
def test_a_caption_stands_in_for_a_story_and_never_replaces_one(note):
    spaces = 'xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
    items = f"<item {spaces}><description>Story</description>{note}</item><item {spaces}>{note}</item>"
    assert [article.body for article in articles(rss(items))] == ["Story", "A caption"]


def test_plain_text_in_the_place_of_html_keeps_its_paragraphs_and_symbols():
    (article,) = articles(rss("<item><description>Acme &lt;CSN&gt;\nrose &amp;amp; fell.\n\nTwo.</description></item>"))
    assert article.body == "Acme <CSN> rose & fell.\n\nTwo."


def test_a_servers_warning_ahead_of_a_feed_is_passed_over():
    content = rss("<item><title>A</title></item>", '<br />\n<b>Warning</b>: no cache<br />\n<?xml version="1.0"?>')
    assert articles(content)[0].title == "A"


@pytest.mark.parametrize("title", ["A & B", "A&nbsp;B"])
def test_an_ampersand_that_breaks_an_archive_is_named_with_its_line(title):
    with pytest.raises(UnreadableFile, match="“&” at line 3"):
        results(wordpress(post(title)))


def test_old_wordpress_names_parents_and_lists_categories_twice():
    content = wordpress(post("A", ["oil"], more="<category><![CDATA[Oil &amp; gas]]></category>"))
    content = content.replace("<wp:category_parent>energy", "<wp:category_parent>Energy")
    assert articles(content)[0].categories == (("Energy", "Oil & gas"),)


def test_a_wordpress_primary_category_comes_first():
    meta = "<wp:meta_key>_yoast_wpseo_primary_category</wp:meta_key><wp:meta_value>7</wp:meta_value>"
    content = wordpress(post("A", ["arts", "non-classe", "oil"], more=f"<wp:postmeta>{meta}</wp:postmeta>"))
    content = content.replace("<wp:category_nicename>oil", "<wp:term_id>7</wp:term_id><wp:category_nicename>oil")
    assert articles(content)[0].categories == (("Energy", "Oil & gas"), ("Arts",))

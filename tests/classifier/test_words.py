from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from nltk.stem import SnowballStemmer

from classifier import LANGUAGES, Document, Settings
from classifier.counting import count_terms
from classifier.words import analyzer
from tests.classifier.desks import suggestions, told_apart_by, trained

PIECES = ["&", "amp;", "quot", "nbsp;", "#39;", "#x110000;", "Ã", "©", "â€", "™", "-", ".", " ", "\xad", "İ", "ß", "ﷺ"]
PIECES += ["oil", "U", "S", "5", "http://", "www.", "\\u00e9", "石油", "น้ำ", "\ud800", "\x1c", "\u0301", "<", "’"]


def counted(text, language="en"):
    return set(count_terms([Document("", text)], Settings(language))[1].spellings)


def test_news_terms_survive():
    terms = {"F-35", "5G", "EU", "AI", "U.S.", "AT&T", "COVID-19", "US", "CSN", "interest"}
    assert counted("The F-35, 5G, (EU) and AI; U.S. AT&T's COVID-19 US <CSN> interest of 1987") == terms


def test_entities_addresses_and_wrong_decoding_never_become_words():
    assert counted("&quot;Oil&quot; &amp;quot;gas&amp;quot; wind&nbsp;farm https://example.com/a") == {
        *("Oil", "gas", "wind", "farm")
    }
    assert analyzer("en").terms("cafÃ© caf&eacute; CAFE\u0301") == ("café",) * 3


@pytest.mark.parametrize("space", ["\xa0", "&nbsp;", "&nbsp ", "&#160;", "&#xA0;", "&thinsp;", "&#10;"])
def test_a_phrase_is_found_across_any_kind_of_space(space):
    assert "olive oil" in counted(f"olive{space}oil, " * 4)


def test_a_phrase_is_never_quoted_with_a_hyphen_that_the_text_lacks():
    assert counted("U.S.officials, " * 4) == {"U.S", "officials"}


@pytest.mark.parametrize(("language", "text"), [("de", "für f&uuml;r fÃ¼r Ü\xadber u\u0308ber"), ("tr", "İÇİN NASIL")])
def test_a_stop_word_is_left_out_however_it_is_written(language, text):
    assert counted(text, language) == set()


@pytest.mark.parametrize("forms", ["ışık IŞIK Işıkları", "İstanbul İSTANBUL istanbul ISTANBUL", "COVID-19 Covid-19"])
def test_turkish_capitals_count_as_their_small_letters(forms):
    assert len(set(analyzer("tr").terms(forms))) == 1


def test_every_language_that_nltk_stems_is_stemmed():
    assert {name.title() for name in SnowballStemmer.languages} - {"Porter"} <= set(LANGUAGES.values())
    assert all(analyzer(code).terms("energy") for code in LANGUAGES)


@pytest.mark.parametrize(
    ("language", "clues", "text", "found"),
    [
        ("de", ("Raffinerien", "Windräder"), "Die Raffinerie brennt", "Raffinerie"),
        ("ru", ("нефть", "ветер"), "Цена нефти", "нефти"),
        ("sw", ("mafuta", "upepo"), "Bei ya Mafuta", "Mafuta"),
        ("zh", ("石油", "风电"), "国际石油价格上涨", "石油"),
    ],
)
def test_other_languages_with_and_without_stems_or_spaces(language, clues, text, found):
    model = trained(told_apart_by(dict(zip(("oil", "wind"), clues, strict=True))), language=language)

    (suggestion,) = suggestions(model, "", text)

    assert (suggestion.category, suggestion.rule.words) == ("oil", (found,))


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
@example("x" * 5000)
def test_any_text_is_counted_as_it_is_highlighted(text):
    words = [word for word in analyzer("en").words(text) if word[0]]
    counts, lexicon = count_terms([Document(text)], Settings(phrases=False))

    assert all(text[start:end] == spelling for _, spelling, start, end in words)
    expected = Counter(term for term, spelling, _, _ in words if not analyzer("en").is_stop_word(spelling))
    assert dict(zip((lexicon.terms[term] for term in counts.terms), counts.mentions[2], strict=True)) == expected

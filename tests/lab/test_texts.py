from dataclasses import replace

import numpy as np

from classifier import Document, Example, Settings
from classifier.lab import Bench
from classifier.lab.recipes import THESIS_BEST
from classifier.lab.texts import Texts, shortened

STOP = "the " * 130
STORY = Document("alpha", f"bravo charlie {STOP} delta {STOP} echo")


def levels(documents, train=4, settings=Settings(), **changes):  # noqa: B008
    """The last document's weight for each of its terms."""
    texts = Texts(Bench([Example(document, frozenset()) for document in documents], [], settings))
    counts = texts.weighed(replace(THESIS_BEST, **changes), np.arange(train))
    return sorted(counts.take(np.array([len(documents) - 1])).mentions[2].tolist())


def test_each_text_selection_reaches_further():
    assert [len(levels([STORY] * 4, text=text)) for text in ("title", "500", "1000", "all")] == [1, 3, 4, 5]


def test_phrases_add_terms_and_the_blocklist_removes_a_word_with_its_phrases():
    blocking = Settings(blocklist=("Bravos",))

    assert len(levels([STORY] * 4, settings=blocking, phrases=True, blocklist=False)) == 4
    assert len(levels([STORY] * 4, settings=blocking, phrases=True, blocklist=True)) == 2


def test_the_title_weight_multiplies_the_title_words_share():
    *_, in_body, in_title = levels([STORY] * 4, title_weight=4)

    assert round((in_title / in_body) ** 2) == 4


def test_tested_articles_add_nothing_to_the_vocabulary():
    assert levels([STORY] * 4 + [Document("zulu")] * 10) == []


def test_a_cut_leaves_no_half_word():
    story = Example(Document(body="oil prices rose"), frozenset())

    assert [shortened(story, length).document.body.strip() for length in (9, 10, 99)] == [
        "oil",
        "oil prices",
        "oil prices rose",
    ]


def test_a_text_without_spaces_is_not_cut_back_to_its_dateline():
    story = Example(Document(body="新华社 " + "油价上涨" * 100), frozenset())

    assert len(shortened(story, 200).document.body) == 200

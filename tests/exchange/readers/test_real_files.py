"""Other producers' files, against the values that were read from them independently."""

import json
import os
from datetime import datetime
from pathlib import Path

import pytest

from newsdesk.exchange.readers import BadRow, Row, Skipped, UnreadableFile, declared_categories, read_articles

SHARED = os.environ.get("NEWSDESK_SHARED")
FORMATS = Path(SHARED or "") / "formats"
LINES = (FORMATS / "expected.jsonl").read_text().splitlines() if SHARED else []
NOT_READ = ("opml", "taxonomy", "newsml-g2/afp-newsml-1")
EXPECTED = [entry for entry in map(json.loads, LINES) if not entry["file"].startswith(NOT_READ)]

pytestmark = pytest.mark.skipif(not SHARED, reason="NEWSDESK_SHARED is not set")


def moment(text):
    return text and datetime.fromisoformat(text)


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda entry: entry["file"])
def test_a_real_file_gives_its_expected_values(expected):
    with (FORMATS / expected["file"]).open("rb") as stream:
        results = list(read_articles(stream))
    everything = [result.article for result in results if isinstance(result, Row)]
    articles = [article for article in everything if article.title or article.body]
    protected = [result for result in results if isinstance(result, Skipped) and result.what == "protected post"]

    assert not [result for result in results if isinstance(result, BadRow)]
    assert len(articles) + len(protected) == expected["articles"]
    assert any(article.withdrawn for article in everything) == ("status" in expected)
    if articles:
        first = articles[0]
        assert first.title == (expected["first_title"] or "")
        zoned = first.published if first.published and first.published.tzinfo else None
        assert (zoned and zoned.replace(microsecond=0)) == moment(expected["first_published"])
        assert (expected["body_contains"] or "") in " ".join(first.body.split())
        assert first.embargoed_until == moment(expected.get("embargo_until"))


def test_newsml_1_is_refused_by_name():
    with (FORMATS / "newsml-g2/afp-newsml-1.xml").open("rb") as stream, pytest.raises(UnreadableFile, match="NewsML 1"):
        list(read_articles(stream))


def test_a_wordpress_tree_keeps_two_levels_and_leaves_out_uncategorized():
    with (FORMATS / "wxr/theme-unit-test.xml").open("rb") as stream:
        levels = [len(path) for path in declared_categories(stream)]
    assert (levels.count(1), levels.count(2)) == (57, 8)

"""Taking in what a feed serves or a client posts: JSON or XML, held in memory, and never an archive."""

import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import Receipt, receive
from newsdesk.core.models import Desk
from newsdesk.exchange.readers import ReadOptions, Result, Row, TooMuch, UnreadableFile, limits, read_articles
from newsdesk.exchange.readers.streams import opening_text, unpacked
from newsdesk.taxonomy.tree import SEPARATOR

MAX_BYTES = limits.FEED_BYTES
MAX_ITEMS = 5000
BATCH_SIZE = 100


def read_news(content: bytes, options: ReadOptions | None = None) -> list[Result]:
    with unpacked(io.BytesIO(content), MAX_BYTES, "a feed or a request") as stream:
        # Anything else would be taken for a spreadsheet.
        if not (opening := opening_text(stream)).startswith(("[", "{", "<")):
            raise UnreadableFile("The content is neither JSON nor XML." if opening else "The content is empty.")
        results = list(islice(read_articles(stream, options), MAX_ITEMS + 1))
    if len(results) > MAX_ITEMS:
        raise TooMuch(f"There are over {MAX_ITEMS:,} articles at once, which is the limit.")
    return [Row(result.line, _unlabelled(result.article)) if isinstance(result, Row) else result for result in results]


def receive_all(desk: Desk, channel: str, articles: Sequence[IncomingArticle]) -> list[Receipt]:
    """In many short transactions, since on SQLite editors wait for each."""
    batches = (articles[start : start + BATCH_SIZE] for start in range(0, len(articles), BATCH_SIZE))
    return [receipt for batch in batches for receipt in receive(desk, channel, batch)]


def _unlabelled(article: IncomingArticle) -> IncomingArticle:
    """Only people's labels train, so a sender's categories are hints, and it has no say in the key or the status."""
    hints = dict.fromkeys([*(SEPARATOR.join(path) for path in article.categories), *article.hints])
    return replace(article, categories=(), hints=tuple(hints)[: limits.HINTS], key="", status="")

"""Taking in what a feed serves or a client posts: JSON or XML, held in memory, and never an archive."""

import gzip
import io
import json
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from newsdesk.articles.incoming import IncomingArticle
from newsdesk.articles.intake import Receipt, receive
from newsdesk.core.models import Desk
from newsdesk.exchange.readers import ReadOptions, Result, Row, UnreadableFile, limits, read_articles
from newsdesk.taxonomy.tree import SEPARATOR

MAX_BYTES = limits.FEED_BYTES
MAX_ITEMS = 5000
BATCH_SIZE = 100


class TooMuch(UnreadableFile):
    pass


def read_news(content: bytes, options: ReadOptions | None = None) -> list[Result]:
    if content.startswith(b"\x1f\x8b"):
        content = _gunzipped(content)
    head = content[:65_536].decode(json.detect_encoding(content), errors="replace")
    # Anything else would be taken for a spreadsheet.
    if not head.lstrip("\ufeff \t\r\n").startswith(("[", "{", "<")):
        raise UnreadableFile("The content is neither JSON nor XML." if head.strip() else "The content is empty.")
    results = list(islice(read_articles(io.BytesIO(content), options), MAX_ITEMS + 1))
    if len(results) > MAX_ITEMS:
        raise TooMuch(f"There are over {MAX_ITEMS:,} articles at once, which is the limit.")
    return [Row(result.line, _unlabelled(result.article)) if isinstance(result, Row) else result for result in results]


def receive_all(desk: Desk, channel: str, articles: Sequence[IncomingArticle]) -> list[Receipt]:
    """In many short transactions, since on SQLite editors wait for each."""
    batches = (articles[start : start + BATCH_SIZE] for start in range(0, len(articles), BATCH_SIZE))
    return [receipt for batch in batches for receipt in receive(desk, channel, batch)]


def _gunzipped(packed: bytes) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UnreadableFile("The gzip content is damaged or cut short.") from None
    if len(content) > MAX_BYTES:
        raise TooMuch(f"The content unpacks to over {MAX_BYTES // limits.MB} MB, which is the limit.")
    return content


def _unlabelled(article: IncomingArticle) -> IncomingArticle:
    """Only people's labels train, so a sender's categories are hints, and it has no say in the key or the status."""
    hints = dict.fromkeys([*(SEPARATOR.join(path) for path in article.categories), *article.hints])
    return replace(article, categories=(), hints=tuple(hints)[: limits.HINTS], key="", status="")

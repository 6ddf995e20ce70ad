"""Articles in the body of a request. They go through the same readers as files, so a client needs no converter."""

from typing import Any

from django.http import HttpRequest
from ninja.errors import HttpError

from newsdesk.api.schemas import ArticleIn
from newsdesk.exchange import news
from newsdesk.exchange.readers import AmbiguousDates, BadRow, ReadOptions, Row, Skipped, TooMuch, UnreadableFile
from newsdesk.exchange.readers.limits import MB

ERRORS_LISTED = 100
ARTICLES_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": "A JSON list of articles. JSON Lines, ninjs, NewsML-G2, NITF, RSS and Atom are also read.",
        "content": {"application/json": {"schema": {"type": "array", "items": ArticleIn.model_json_schema()}}},
    }
}


class BadArticles(Exception):
    def __init__(self, rows: list[BadRow]) -> None:
        super().__init__(f"Article {rows[0].line} cannot be used, so none was taken. {rows[0].reason}")
        self.errors = [{"position": row.line, "detail": row.reason} for row in rows[:ERRORS_LISTED]]


def posted_articles(request: HttpRequest, day_first: bool | None = None) -> list[Row | Skipped]:
    """All of them or none: a client that looks only at the status must not lose an article."""
    # Not `request.body`, whose smaller limit is meant for forms.
    content = request.read(news.MAX_BYTES + 1)
    if len(content) > news.MAX_BYTES:
        raise HttpError(413, f"The request is over {news.MAX_BYTES // MB} MB, which is the limit.")
    try:
        options = ReadOptions(day_first=day_first, content_type=request.headers.get("Content-Type", ""))
        results = news.read_news(content, options)
    except AmbiguousDates as problem:
        raise HttpError(422, f"{problem} Write it as YYYY-MM-DD.") from problem
    except UnreadableFile as problem:
        raise HttpError(413 if isinstance(problem, TooMuch) else 400, str(problem)) from problem
    if bad := [result for result in results if isinstance(result, BadRow)]:
        raise BadArticles(bad)
    return [result for result in results if not isinstance(result, BadRow)]

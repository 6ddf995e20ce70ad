"""The formats that articles can be exported in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db.models import Max
from django.db.models.functions import Length

from newsdesk.articles.models import ArticleQuerySet
from newsdesk.core.models import Desk
from newsdesk.exchange.exports import json_files, tables
from newsdesk.exchange.exports.articles import outgoing


@dataclass(frozen=True, slots=True)
class Format:
    extension: str
    content_type: str


FORMATS = {
    "jsonl": Format("jsonl", "application/x-ndjson"),
    "csv": Format("csv", "text/csv; charset=utf-8"),
    "xlsx": Format("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "ninjs": Format("json", "application/json"),
}


def export(desk: Desk, articles: ArticleQuerySet, format_name: str, *, embargoed: bool = False) -> Iterator[bytes]:
    """The file, block by block. Articles under embargo are left out unless `embargoed` is set."""
    leaving = outgoing(desk, articles, embargoed=embargoed)
    if format_name == "xlsx":
        return tables.articles_as_xlsx(leaving, articles.aggregate(most=Max(Length("body")))["most"] or 0)
    if format_name == "csv":
        return blocks(tables.articles_as_csv(leaving))
    return blocks(
        json_files.ninjs(leaving, desk.language) if format_name == "ninjs" else json_files.json_lines(leaving)
    )


def blocks(lines: Iterable[str]) -> Iterator[bytes]:
    block = bytearray()
    for line in lines:
        block += line.encode(errors="replace")
        if len(block) > 65_536:
            yield bytes(block)
            block.clear()
    yield bytes(block)

"""Asking the database's engine which articles match."""

from collections.abc import Sequence

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from newsdesk.articles.models import Article
from newsdesk.articles.search.query import Query, Term

# Ranking and counting every match of a common word would grow with the archive.
MAX_MATCHES = 2000

SQLITE = """
    SELECT rowid, -bm25(article_search, 4, 1) FROM article_search
    WHERE article_search MATCH %s AND EXISTS ({among}) ORDER BY rowid DESC LIMIT {limit}"""
POSTGRESQL = """
    SELECT rowid, ts_rank(words, query, 1) FROM (
        SELECT * FROM article_search, to_tsquery('newsdesk', %s) query
        WHERE words @@ query AND EXISTS ({among}) ORDER BY rowid DESC LIMIT {limit}) latest"""


def matches(among: QuerySet[Article], query: Query) -> list[int]:
    """The ids of the latest `MAX_MATCHES` articles that match, the best match first."""
    return _ranked(among, query, MAX_MATCHES)


def matches_any(among: QuerySet[Article], terms: Sequence[Term], limit: int) -> list[int]:
    """The ids of the latest articles that have any one of the terms, the best match first."""
    return _ranked(among, Query([terms]), limit) if terms else []


def _ranked(among: QuerySet[Article], query: Query, limit: int) -> list[int]:
    template, spell = (SQLITE, _fts5) if connection.vendor == "sqlite" else (POSTGRESQL, _tsquery)
    is_among = among.filter(pk=RawSQL("article_search.rowid", ())).order_by().values("pk")
    among_sql, among_parameters = is_among.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(template.format(among=among_sql, limit=limit), [spell(query), *among_parameters])
        return [pk for pk, _ in sorted(cursor.fetchall(), key=lambda match: -match[1])]


def _fts5(query: Query) -> str:
    def any_of(terms: Sequence[Term]) -> str:
        return " OR ".join(f'"{" ".join(term.words)}"{"*" if term.is_prefix else ""}' for term in terms)

    wanted = " AND ".join(f"({any_of(group)})" for group in query.wanted)
    return f"{wanted} NOT ({any_of(query.unwanted)})" if query.unwanted else wanted


def _tsquery(query: Query) -> str:
    def any_of(terms: Sequence[Term]) -> str:
        return " | ".join(" <-> ".join(term.words) + (":*" if term.is_prefix else "") for term in terms)

    wanted = " & ".join(f"({any_of(group)})" for group in query.wanted)
    return f"{wanted} & !({any_of(query.unwanted)})" if query.unwanted else wanted

"""The two PostgreSQL databases that `benchmarks.scale` compares.

The small one is `benchmarks.newsroom`'s. The large one is the same desk with a longer past: its decided articles are
copied back in time by SQL, with their decisions, suggestions, history and index entries.
"""

import subprocess
import sys
from pathlib import Path

from tests.services.installation import Installation
from tests.services.servers import Postgres

# Ids start high, to leave room for the copies' below them.
FIRST_ID = 100_000_000
IDS_FOR_A_COPY = 2_000_000
DAYS_FOR_A_COPY = 180
# Table: how to find a row's article.
COPIED = {
    "articles_article": "id",
    "article_search": "rowid",
    "articles_fingerprint": "article_id",
    "core_event": "article_id",
    "review_decision": "article_id",
    "review_filing": "article_id",
    "suggesting_suggestionset": "article_id",
    "suggesting_suggestion": "(SELECT article_id FROM suggesting_suggestionset s WHERE s.id = suggestion_set_id)",
}
IDS = {"id", "rowid", "article_id", "duplicate_of_id", "suggestion_set_id"}


def provide(postgres: Postgres, home: Path, small: int, large: int) -> None:
    """Build whichever is missing. A database gets its name only once it is whole."""
    present = {name for (name,) in postgres.query("SELECT datname FROM pg_database")}
    for articles in (small, large):
        if f"desk_{articles}" in present:
            continue
        postgres.query("DROP DATABASE IF EXISTS building")
        if articles == small:
            _build(postgres, Installation(home, DATABASE_URL=postgres.new_database("building")), small)
        else:
            postgres.new_database("building", template=f"desk_{small}")
            _lengthen_past(postgres, large)
        postgres.query("VACUUM ANALYZE", "building")
        postgres.query(f"ALTER DATABASE building RENAME TO desk_{articles}")


def _build(postgres: Postgres, installation: Installation, articles: int) -> None:
    installation.run("migrate")
    for table in COPIED.keys() - {"article_search", "articles_fingerprint"}:
        postgres.query(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), {FIRST_ID})", "building")
    command = [sys.executable, "-m", "benchmarks.newsroom", "--articles", str(articles)]
    subprocess.run(command, env=installation.variables, check=True)


def _lengthen_past(postgres: Postgres, articles: int) -> None:
    def query(sql: str) -> list[tuple]:
        # Without triggers: the copies bring their own index entries, and their references are known to hold.
        return postgres.query(
            f"SET session_replication_role = replica; SET maintenance_work_mem = '1GB'; {sql}", "building"
        )

    query(f"""
        CREATE TABLE copies AS SELECT copy, id AS original FROM generate_series(1, 40) copy, articles_article
        WHERE status <> 'waiting' ORDER BY copy, id DESC LIMIT {articles} - (SELECT count(*) FROM articles_article)""")
    [(word_index,)] = query("SELECT indexdef FROM pg_indexes WHERE indexname = 'article_search_words'")
    query("DROP INDEX article_search_words; ANALYZE copies")
    for table, article in COPIED.items():
        print("Copying", table, file=sys.stderr)
        columns = query(f"SELECT column_name, udt_name FROM information_schema.columns WHERE table_name = '{table}'")
        names = ", ".join(f'"{name}"' for name, _ in columns)
        values = ", ".join(_copied(name, kind) for name, kind in columns)
        query(f"""
            INSERT INTO {table} ({names}) SELECT {values}
            FROM generate_series((SELECT max(copy) FROM copies), 1, -1) AS round, LATERAL (
                SELECT t.*, copy FROM {table} t JOIN copies ON original = {article} AND copy = round OFFSET 0) t""")
    query("""
        UPDATE articles_article copy SET duplicate_of_id = NULL WHERE duplicate_of_id IS NOT NULL
        AND NOT EXISTS (SELECT FROM articles_article WHERE id = copy.duplicate_of_id)""")
    query(f"UPDATE taxonomy_category SET created = created - interval '{40 * DAYS_FOR_A_COPY} days'")
    query(f"{word_index}; DROP TABLE copies; DELETE FROM learning_tallycursor")


def _copied(column: str, kind: str) -> str:
    if column in IDS:
        return f"{column} - copy * {IDS_FOR_A_COPY}"
    if column == "value":
        return "value # hashint8extended(0, copy)"
    if kind == "timestamptz":
        return f"{column} - copy * interval '{DAYS_FOR_A_COPY} days'"
    return f"{column} || '-' || copy" if column in ("key", "external_id") else f'"{column}"'

"""The search index, which triggers keep in step with the articles. Both engines ignore accents and English endings."""

from typing import Any

from django.db import connections

SQLITE = [
    """CREATE VIRTUAL TABLE IF NOT EXISTS article_search USING fts5(
        title, body, content=articles_article, content_rowid=id, tokenize='porter unicode61 remove_diacritics 2')""",
    """CREATE TRIGGER IF NOT EXISTS article_search_insert AFTER INSERT ON articles_article BEGIN
        INSERT INTO article_search (rowid, title, body) VALUES (new.id, new.title, new.body);
    END""",
    """CREATE TRIGGER IF NOT EXISTS article_search_update AFTER UPDATE OF title, body ON articles_article BEGIN
        INSERT INTO article_search (article_search, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);
        INSERT INTO article_search (rowid, title, body) VALUES (new.id, new.title, new.body);
    END""",
    """CREATE TRIGGER IF NOT EXISTS article_search_delete AFTER DELETE ON articles_article BEGIN
        INSERT INTO article_search (article_search, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);
    END""",
]

POSTGRESQL = [
    "CREATE EXTENSION IF NOT EXISTS unaccent",
    # The stock English configuration drops words such as "who" and "it", which in the news are names.
    """DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_ts_config WHERE cfgname = 'newsdesk') THEN
        CREATE TEXT SEARCH DICTIONARY newsdesk_stem (TEMPLATE = snowball, LANGUAGE = english);
        CREATE TEXT SEARCH CONFIGURATION newsdesk (COPY = simple);
        ALTER TEXT SEARCH CONFIGURATION newsdesk ALTER MAPPING FOR asciiword WITH newsdesk_stem;
        ALTER TEXT SEARCH CONFIGURATION newsdesk ALTER MAPPING FOR word, numword WITH unaccent, newsdesk_stem;
    END IF; END $$""",
    # A table of its own, or each change of an article's status would index all its words again.
    "CREATE TABLE IF NOT EXISTS article_search (rowid bigint PRIMARY KEY, words tsvector NOT NULL)",
    "CREATE INDEX IF NOT EXISTS article_search_words ON article_search USING gin (words)",
    # Punctuation goes first, or the parser would skip "<CSN>" as a tag. A tsvector holds at most a megabyte.
    """CREATE OR REPLACE FUNCTION article_words(text) RETURNS tsvector IMMUTABLE LANGUAGE sql AS $$
        SELECT to_tsvector('newsdesk', regexp_replace(left($1, 100000), '[<>/.@&_’–—-]', ' ', 'g'))
    $$""",
    """CREATE OR REPLACE FUNCTION index_article() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_OP = 'DELETE' THEN
            DELETE FROM article_search WHERE rowid = old.id;
        ELSE
            INSERT INTO article_search
            VALUES (new.id, setweight(article_words(new.title), 'A') || article_words(new.body))
            ON CONFLICT (rowid) DO UPDATE SET words = excluded.words;
        END IF;
        RETURN NULL;
    END $$""",
    """CREATE OR REPLACE TRIGGER index_article AFTER INSERT OR DELETE OR UPDATE OF title, body ON articles_article
        FOR EACH ROW EXECUTE FUNCTION index_article()""",
]


def install(using: str, **_: Any) -> None:
    connection = connections[using]
    if "articles_article" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in SQLITE if connection.vendor == "sqlite" else POSTGRESQL:
                cursor.execute(statement)

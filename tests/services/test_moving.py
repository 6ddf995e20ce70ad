import gzip
import json
import shutil

import pytest

from tests.services.installation import ROOT, Installation
from tests.services.visitors import Browser


def contents(backup):
    """Each table's rows. PostgreSQL has its own order for text keys."""
    tables = {}
    for line in map(json.loads, gzip.decompress(backup.read_bytes()).splitlines()):
        if isinstance(line, dict):
            rows = tables.setdefault(line.get("table"), set())
        else:
            rows.add(json.dumps(line, sort_keys=True))
    return tables


def test_an_installation_moves_from_sqlite_to_postgres(postgres, tmp_path):
    embedded = Installation(tmp_path, DJANGO_SUPERUSER_PASSWORD="correct horse")
    waiting = ROOT / "fixtures/demo/waiting.jsonl"
    embedded.run("import_articles", waiting.with_name("archive.jsonl"), waiting)
    embedded.run("train")
    embedded.run("createsuperuser", "--noinput", "--username", "chief")
    embedded.run("backup", "first")

    with Installation(tmp_path, DATABASE_URL=postgres.new_database("moved")) as moved:
        moved.run("migrate")
        moved.run("restore", "first")
        moved.run("backup", "second")

        before = contents(tmp_path / "first")
        assert contents(tmp_path / "second") == before
        assert all(before[table] for table in ("review_decision", "core_event", "suggesting_modelfile", "core_user"))
        assert moved.run("suggest", waiting) == embedded.run("suggest", waiting)
        moved.start("serve")
        moved.wait_until_ready()
        assert "<mark>" in Browser(moved.url).sign_in("chief", "correct horse").get("/search/?q=turbines").text


LATER_MIGRATION = """
from django.db import migrations, models

def mark(apps, editor):
    apps.get_model("articles", "Article").objects.update(title=models.functions.Upper("title"))

class Migration(migrations.Migration):
    dependencies = [("articles", "{last}")]
    operations = [
        migrations.AlterField("article", "title", models.TextField(null=True)),
        migrations.RunPython(mark, migrations.RunPython.noop),
    ]
"""


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_a_later_version_restores_a_backup_through_its_migrations(database, request, tmp_path):
    earlier = Installation(tmp_path)
    earlier.run("import_articles", ROOT / "fixtures/demo/archive.jsonl")
    earlier.run("backup", "backup")
    migrations = shutil.copytree(ROOT / "newsdesk/articles/migrations", tmp_path / "later_migrations")
    (migrations / "9999_later.py").write_text(LATER_MIGRATION.format(last=max(migrations.glob("0*.py")).stem))
    settings = "from newsdesk.settings import *\nMIGRATION_MODULES = {'articles': 'later_migrations'}"
    (tmp_path / "later_settings.py").write_text(settings)
    url = request.getfixturevalue("postgres").new_database("later") if database == "PostgreSQL" else ""
    titles = earlier.rows("SELECT upper(title) FROM articles_article WHERE title LIKE '%turbine%' ORDER BY id")

    later = Installation(tmp_path, DATABASE_URL=url, DJANGO_SETTINGS_MODULE="later_settings")
    later.run("migrate")
    later.run("restore", "backup", "--overwrite")

    assert later.rows("SELECT title FROM articles_article WHERE title LIKE '%TURBINE%' ORDER BY id") == titles != []
    assert later.value("SELECT count(*) FROM review_decision") == 252
    matching = "words @@ 'turbin'" if url else "article_search MATCH 'turbine'"
    assert later.value(f"SELECT count(*) FROM article_search WHERE {matching}") >= len(titles)

import gzip
import json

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

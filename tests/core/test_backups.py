import gzip
import io
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from newsdesk.articles.models import Article
from newsdesk.articles.search.matching import matches
from newsdesk.articles.search.query import parse
from newsdesk.core import jobs, running
from newsdesk.core.backups import layout, restoring, writing
from newsdesk.core.models import Event, User
from newsdesk.review.models import Decision
from newsdesk.suggesting.models import ModelFile, ModelVersion

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def everything():
    def plain(row):
        return [bytes(value) if isinstance(value, memoryview) else value for value in row]

    return {
        table: [plain(row) for row in model.objects.order_by("pk").values_list()]
        for table, model in layout.tables().items()
    }


@pytest.fixture
def backup(tmp_path, desk, outsider, categories, new_article, file_under):
    file_under(new_article("Öl <CSN> 油 \U0001f6e2", 'Line one\r\n\u2028"two" \\ 100%s', source="AFP"), categories.oil)
    version = ModelVersion.objects.create(desk=desk, number=1, settings={"share": 0.1 + 0.2, "words": ["é"]})
    ModelFile.objects.create(version=version, categories=random.Random(1).randbytes(3000))
    call_command("backup", tmp_path / "backup")
    return tmp_path / "backup"


def test_everything_comes_back_as_it_was_and_can_be_searched(backup, new_article, client_of, editor):
    before, later_browser = everything(), client_of(new_user := User.objects.create_user("later"))
    new_article("Turbines")
    editor.delete()

    call_command("restore", backup, "--overwrite")

    assert everything() == before
    assert [len(matches(Article.objects.all(), parse(word))) for word in ("CSN", "turbines")] == [1, 0]
    assert new_user.username not in later_browser.get("/accounts/login/").text
    assert new_article("Ids go on from the last one").pk > before["articles_article"][-1][0]


def test_restore_does_not_overwrite_unasked(backup, new_article):
    new_article()
    before = everything()

    with pytest.raises(CommandError, match="already holds data"):
        call_command("restore", backup)
    assert everything() == before


def test_restore_does_not_pull_the_data_from_under_a_running_job(backup, desk):
    running.claim(jobs.queue(desk, "train").pk)

    with pytest.raises(CommandError, match="still running"):
        call_command("restore", backup, "--overwrite")


def test_a_folder_that_cannot_be_written_to_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)

    with pytest.raises(CommandError, match=f"{tmp_path} cannot be written to"):
        call_command("backup", tmp_path / "backup")


def rewritten(change):
    return lambda packed: gzip.compress(b"".join(change(gzip.decompress(packed).splitlines(keepends=True))))


def with_header(**fields):
    return rewritten(lambda lines: [json.dumps(json.loads(lines[0]) | fields).encode() + b"\n", *lines[1:]])


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda packed: packed[:-200], "damaged or cut short"),
        (lambda packed: packed[:-8] + b"0000" + packed[-4:], "damaged or cut short"),
        (rewritten(lambda lines: lines[:-1]), "damaged or cut short"),
        (rewritten(lambda lines: [line for line in lines if b"article.received" not in line]), "damaged or cut short"),
        (rewritten(lambda lines: [line * (1 + line.count(b"outsider")) for line in lines]), "refused a row"),
        (with_header(version=2), "newer version"),
        (with_header(schema=["core.9999_future"]), "newer version"),
        (lambda packed: b'{"title": "An export"}\n', "not a Newsdesk backup"),
        (lambda packed: b"", "not a Newsdesk backup"),
    ],
)
def test_a_bad_backup_changes_nothing(backup, new_article, damage, reason):
    backup.write_bytes(damage(backup.read_bytes()))
    new_article()
    before = everything()

    with pytest.raises(CommandError, match=reason):
        call_command("restore", backup, "--overwrite")
    assert everything() == before


def test_a_backup_shows_one_moment_and_holds_nobody_up(desk, editor, new_article, file_under, monkeypatch):
    def work_meanwhile():
        file_under(new_article())
        connection.close()

    def rows_after_more_work(model, rows=writing._rows):
        colleague.submit(work_meanwhile).result()
        return rows(model)

    file_under(new_article())
    before, stream = everything(), io.BytesIO()
    monkeypatch.setattr(writing, "_rows", rows_after_more_work)
    with ThreadPoolExecutor(1) as colleague:
        writing.write(stream)
    assert Decision.objects.count() > 10

    restoring.restore(io.BytesIO(stream.getvalue()), overwrite=True)
    assert everything() == before


def test_only_its_owner_can_read_a_backup(backup):
    assert backup.stat().st_mode & 0o077 == 0


def test_a_backup_that_fails_leaves_the_last_one(backup, monkeypatch):
    def fill_the_disk(model):
        raise OSError(28, "No space left on device")

    last = backup.read_bytes()
    monkeypatch.setattr(writing, "_rows", fill_the_disk)

    with pytest.raises(CommandError, match="No space left"):
        call_command("backup", backup)
    assert [path.read_bytes() for path in backup.parent.iterdir()] == [last]


def test_a_backup_replaces_no_other_kind_of_file(desk, tmp_path):
    (tmp_path / "archive.csv").write_text("title\n")

    with pytest.raises(CommandError, match="is not a backup"):
        call_command("backup", tmp_path / "archive.csv")


def test_an_empty_installation_does_not_replace_a_backup(backup):
    call_command("flush", "--noinput")

    with pytest.raises(CommandError, match="installation is empty"):
        call_command("backup", backup)
    call_command("restore", backup)
    assert Event.objects.exists()

"""`newsdesk` as someone meets it who does not know Django."""

import os
import re
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command, get_commands

from newsdesk import cli, home
from newsdesk.failures import in_one_sentence
from tests.services.installation import Installation


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("site"))


def sentence(ended):
    assert ended.returncode == 1
    (line,) = ended.stderr.splitlines()
    return line


def test_help_lists_every_command_that_is_for_people(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["newsdesk", "help"])
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    cli.main()

    listed = set(re.findall(r"^  (\w+)", capsys.readouterr().out, re.MULTILINE))
    own = {name for name, app in get_commands().items() if app.startswith("newsdesk.")}
    assert own - {"run_job"} <= listed <= get_commands().keys()


def test_a_refusal_is_one_plain_sentence_whatever_the_arguments_are_called(site):
    assert sentence(site.attempt("create_token", "check")) == "There is no user “check”."


def test_no_admin_is_made_without_a_terminal(site):
    assert "--noinput" in sentence(site.attempt("createsuperuser"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_fails_plainly(site):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in sentence(site.attempt("backup", "-", stdout=full))


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "newsdesk.sqlite3").write_text("Not what SQLite wrote.")

    assert sentence(Installation(tmp_path).attempt("export_articles")).startswith("The database cannot be used")


def test_a_data_folder_that_cannot_be_written_to_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSDESK_HOME", str(tmp_path))
    # Root may write anywhere, whatever the folder's mode.
    monkeypatch.setattr(os, "access", lambda *_: False)

    with pytest.raises(ImproperlyConfigured, match="cannot be written to"):
        home.secret_key()


@pytest.mark.parametrize(("options", "reason"), [(["--dem"], "unrecognized"), (["--port", "80000"], "0 to 65535")])
def test_serve_does_not_guess_what_was_meant(db, options, reason):
    with pytest.raises(CommandError, match=reason):
        call_command("serve", *options)


def test_ctrl_c_ends_a_command_without_a_traceback(capsys):
    with pytest.raises(SystemExit, match="130"), in_one_sentence():
        raise KeyboardInterrupt

    assert "Stopped" in capsys.readouterr().err

"""The product as it is shipped: unpacked from a wheel, and run in processes of its own outside the checkout."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import requests

from tests.services.servers import wait_until


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=Path(__file__).parent.parent, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder)
    return folder


class Installation:
    def __init__(self, code, home):
        environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        environment |= {"PYTHONPATH": str(code), "NEWSDESK_HOME": str(home), "DATABASE_URL": ""}
        self.options = {"env": environment, "cwd": home, "stdout": subprocess.PIPE, "text": True}

    def run(self, *arguments):
        return subprocess.run([sys.executable, "-m", "newsdesk", *arguments], check=True, **self.options).stdout

    @contextmanager
    def serving(self, *arguments):
        """Yields the address, and a session that has signed in with the printed password."""
        command = [sys.executable, "-m", "newsdesk", "serve", "--port", "0", *arguments]
        with subprocess.Popen(command, **self.options) as server, requests.Session() as session:
            try:
                site = server.stdout.readline().split()[-1]
                login = {"username": "admin", "password": server.stdout.readline().split()[-1]}
                login["csrfmiddlewaretoken"] = session.get(site).cookies["csrftoken"]
                session.post(f"{site}accounts/login/", login)
                yield site, session
            finally:
                server.terminate()


@pytest.fixture
def installed(unpacked_wheel, tmp_path):
    return Installation(unpacked_wheel, tmp_path)


def test_the_demo_serves_suggestions_from_a_folder_of_its_own(installed, tmp_path):
    with installed.serving("--demo") as (site, session):
        wait_until(lambda: "Editors chose this" in session.get(f"{site}review/").text, "the demo has suggestions")
        page = session.get(f"{site}review/").text
        assets = re.findall(r'(?:src|href)="/(static/[^"]+)"', page)
        assert {session.get(site + asset).status_code for asset in assets} == {200}

    assert site.startswith("http://127.0.0.1:")
    assert "made up and model-labelled" in page
    assert installed.run("export_articles") == ""


def test_the_worker_suggests_for_all_of_reuters(installed, shared, tmp_path):
    corpus = shared / "corpora" / "reuters"
    installed.run("import_articles", corpus / "train.jsonl")
    installed.run("train")
    with installed.serving() as (site, session):
        installed.run("import_articles", corpus / "test.jsonl", "--for-review")
        pending = "SELECT 1 FROM articles_suggestionrequest"
        with closing(sqlite3.connect(tmp_path / "newsdesk.sqlite3")) as database:
            wait_until(lambda: not database.execute(pending).fetchall(), "the worker is done", seconds=180)
        waiting = session.get(f"{site}articles/export/?format=jsonl&status=waiting").content.splitlines()
    assert sum(bool(json.loads(line)["suggestions"]) for line in waiting) == 3019

    (tmp_path / "suggested.jsonl").write_text(installed.run("suggest", corpus / "test.jsonl"), encoding="utf-8")
    scorer = [sys.executable, shared / "tools" / "score.py", corpus / "test.jsonl", tmp_path / "suggested.jsonl"]
    figures = json.loads(subprocess.run(scorer, check=True, capture_output=True).stdout)
    assert figures["micro_f1"] >= 0.903
    assert figures["false_conditions"] == 0

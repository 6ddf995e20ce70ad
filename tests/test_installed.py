"""The product as it is shipped: unpacked from a wheel, and run in processes of its own outside the checkout."""

import json
import re
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.services.installation import ROOT, Installation
from tests.services.servers import wait_until
from tests.services.visitors import Browser


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder)
    return folder


@pytest.fixture
def installed(unpacked_wheel, tmp_path):
    # Relative, as people type it, so it means something else to a process that starts in another folder.
    with Installation(tmp_path, PYTHONPATH=str(unpacked_wheel), NEWSDESK_HOME=".") as installation:
        yield installation


def serve(installed, *options):
    """A browser that has signed in at the printed address, with the printed password."""
    installed.start("serve", *options)
    installed.wait_until_ready()
    address, password = re.search(r"is at (\S+)/\n.* password (\S+)", installed.log("serve")).groups()
    return Browser(address).sign_in("admin", password)


def test_make_mends_an_environment_that_was_left_without_pip(tmp_path):
    venv.create(tmp_path, with_pip=False, symlinks=True)

    plan = subprocess.run(["make", "--dry-run", "demo", f"VENV={tmp_path}"], cwd=ROOT, capture_output=True, text=True)

    assert f"-m venv {tmp_path}" in plan.stdout


def test_the_demo_serves_suggestions_from_a_folder_of_its_own(installed):
    browser = serve(installed, "--demo")
    wait_until(lambda: "Editors chose this" in browser.get("/review/").text, "the demo has suggestions")
    page = browser.get("/review/").text
    assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', page)

    assert {browser.get(asset).status_code for asset in assets} == {200}
    assert browser.site.startswith("http://127.0.0.1:")
    assert "made up and model-labelled" in page
    assert installed.run("export_articles") == ""


def test_the_site_trains_in_a_process_of_its_own(installed, unpacked_wheel):
    installed.run("import_articles", unpacked_wheel / "newsdesk/fixtures/demo/archive.jsonl")
    serve(installed).post("/manage/models/train/")

    outcome = "SELECT state FROM core_job WHERE name = 'train' AND finished IS NOT NULL"
    assert wait_until(lambda: installed.rows(outcome), "training has ended")[0] == ("done",)


def test_someone_who_missed_the_first_password_is_told_how_to_get_in(installed):
    for _ in range(2):
        with installed:
            installed.start("serve")
            installed.wait_until_ready()

    assert installed.log("serve").count("with the password") == 1
    assert "newsdesk changepassword admin" in installed.log("serve")


def test_the_worker_suggests_for_all_of_reuters(installed, shared, tmp_path):
    corpus = shared / "corpora" / "reuters"
    installed.run("import_articles", corpus / "train.jsonl")
    installed.run("train")
    browser = serve(installed)
    installed.run("import_articles", corpus / "test.jsonl", "--for-review")
    wait_until(lambda: not installed.rows("SELECT 1 FROM articles_suggestionrequest"), "the worker is done", 180)
    waiting = browser.get("/articles/export/?format=jsonl&status=waiting").content.splitlines()
    assert sum(bool(json.loads(line)["suggestions"]) for line in waiting) == 3019

    (tmp_path / "suggested.jsonl").write_text(installed.run("suggest", corpus / "test.jsonl"), encoding="utf-8")
    scorer = [sys.executable, shared / "tools" / "score.py", corpus / "test.jsonl", tmp_path / "suggested.jsonl"]
    figures = json.loads(subprocess.run(scorer, check=True, capture_output=True).stdout)
    assert figures["micro_f1"] >= 0.903
    assert figures["false_conditions"] == 0

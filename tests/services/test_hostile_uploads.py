"""Files that would fill the memory if they were believed, sent to a real server that has little."""

import gzip
import http.client
import io
import resource
import zipfile

import pytest
import requests
from lxml import html

from tests.exchange.readers.samples import xlsx
from tests.services.installation import Installation
from tests.services.servers import wait_until
from tests.services.visitors import Browser

pytestmark = [
    pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can limit another process's memory"),
    pytest.mark.xdist_group("uploads"),
]

MB = 2**20
MEMORY = 1000 * MB


def packed_workbook():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/workbook.xml", "w") as part:
        for _ in range(100):
            part.write(b" " * MB)
    return content.getvalue()


def multiplied_entities():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    return f'<?xml version="1.0"?><!DOCTYPE nitf [<!ENTITY e0 "ha">{entities}]><nitf><body>&e10;</body></nitf>'.encode()


FILES = {
    "4 GB of gzip": lambda: gzip.compress(b"a" * 8 * MB) * 500,
    "packed workbook": packed_workbook,
    "billions of cells": lambda: xlsx([["title"], *[[]] * 1_000_000, [None] * 16_000 + ["far"]]),
    "nested JSON": lambda: b"[" * 200_000 + b"]" * 200_000,
    "nested XML": lambda: b'<?xml version="1.0"?><nitf>' + b"<p>" * 100_000 + b"</p>" * 100_000 + b"</nitf>",
    "multiplied entities": multiplied_entities,
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("uploads"), DJANGO_SUPERUSER_PASSWORD="correct horse") as site:
        site.run("createsuperuser", "--noinput", "--username", "admin")
        site.start("serve")
        resource.prlimit(site.processes["serve"].pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))
        site.wait_until_ready()
        site.admin = Browser(site.url).sign_in("admin", "correct horse")
        yield site
        assert "MemoryError" not in site.log("serve")


def upload(site, path, content):
    """The errors that the page shows in the end."""
    session = site.admin.session
    page = session.post(site.url + path, {"csrfmiddlewaretoken": session.cookies["csrftoken"]}, files={"file": content})
    assert page.status_code == 200
    wait_until(lambda: not site.value("SELECT count(*) FROM core_job WHERE finished IS NULL"), "the file is checked")
    if page.history:
        page = session.get(page.url)
    return html.fromstring(page.text).xpath("normalize-space(//*[contains(@class, 'error')])")


@pytest.mark.parametrize("name", FILES)
def test_each_upload_page_refuses_it_with_a_reason(site, name):
    content = FILES[name]()

    for path in ("/manage/import/", "/manage/categories/import/"):
        reason = upload(site, path, content)
        print(path, reason)
        assert reason.endswith("."), path
        assert "Error" not in reason
    assert site.value("SELECT count(*) FROM articles_article") == 0


def test_an_oversized_request_is_refused_before_it_is_sent(site):
    connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
    connection.request("POST", "/manage/import/", headers={"Content-Length": str(600 * MB)})

    assert connection.getresponse().status == 413


def test_a_stranger_cannot_send_files_at_all(site):
    assert requests.post(f"{site.url}/accounts/login/", files={"file": bytes(3 * MB)}).status_code == 413

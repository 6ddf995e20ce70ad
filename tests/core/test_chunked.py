import io
import json

import requests

from newsdesk.core import chunked
from tests.services.installation import Installation
from tests.services.servers import free_port


def test_gunicorn_takes_articles_from_a_client_that_streams_them(tmp_path):
    # Intake goes on without a broker.
    with Installation(tmp_path, REDIS_URL=f"redis://127.0.0.1:{free_port()}", WEB_CONCURRENCY="1") as site:
        site.run("createsuperuser", "--noinput", "--username", "chief")
        site.start("web")
        headers = {"Authorization": f"Bearer {site.run('create_token', 'chief').strip()}"}
        site.wait_until_ready()

        answer = requests.post(f"{site.url}/api/v1/articles", iter([b'[{"title": "Wi', b'nd"}]']), headers=headers)

        assert answer.ok, answer.text
        assert site.rows("SELECT title FROM articles_article") == [("Wind",)]


def test_a_stream_is_not_read_past_the_limit(monkeypatch):
    monkeypatch.setattr(chunked, "MAX_BYTES", chunked.BLOCK)
    stream, statuses = io.BytesIO(bytes(9 * chunked.BLOCK)), []
    environ = {"HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input": stream}

    (body,) = chunked.with_lengths(None)(environ, lambda status, headers: statuses.append(status))

    assert statuses == ["413 Content Too Large"]
    assert "at most" in json.loads(body)["detail"]
    assert stream.tell() == 2 * chunked.BLOCK

import re
import secrets

import pytest
from django.core.exceptions import ImproperlyConfigured

from newsdesk import environment
from tests.services.installation import Installation

PRODUCTION = {
    "NEWSDESK_URL": "https://News.example.com/",
    "NEWSDESK_SECRET_KEY": secrets.token_hex(32),
    "DATABASE_URL": "postgres://newsdesk:hunter2@127.0.0.1:1/newsdesk",
    "REDIS_URL": "redis://127.0.0.1:1/0",
}


@pytest.fixture
def given(monkeypatch):
    def set_all(**variables):
        for name, value in (PRODUCTION | variables).items():
            monkeypatch.setenv(name, value)

    return set_all


@pytest.mark.parametrize(
    ("name", "value", "reader", "advice"),
    [
        ("NEWSDESK_SECRET_KEY", "hunter2", environment.secret_key, "easy to guess"),
        ("NEWSDESK_SECRET_KEY", "ab" * 40, environment.secret_key, "easy to guess"),
        ("NEWSDESK_SECRET_KEY", "", environment.secret_key, "the same for every process"),
        ("NEWSDESK_URL", "http://news.example.com", environment.public_url, "unencrypted"),
        ("NEWSDESK_URL", "news.example.com", environment.public_url, "must look like"),
        ("NEWSDESK_URL", "https://example.com/news/", environment.public_url, "no path"),
        ("NEWSDESK_HOSTS", "news.lan,*", environment.hosts, "host names"),
        ("DATABASE_URL", "sqlite:////data/news.db", environment.database_url, "postgres://"),
        ("DATABASE_URL", "postgres://me:hunter2/x@db/news", environment.database_url, "percent-encoded"),
        ("DATABASE_URL", "postgres://db", environment.database_url, "name of a database"),
        ("REDIS_URL", "localhost:6379", environment.redis_url, "redis://"),
        ("NEWSDESK_EMAIL_URL", "smtp://me:hunter2@mail.example.com", environment.mail, "unencrypted"),
        ("NEWSDESK_EMAIL_URL", "smtp://localhost", environment.mail, "NEWSDESK_EMAIL_FROM"),
        ("NEWSDESK_OIDC_ISSUER", "http://id.example.com", environment.openid_provider, "unencrypted"),
        ("NEWSDESK_OIDC_ISSUER", "https://id.example.com", environment.openid_provider, "NEWSDESK_OIDC_CLIENT_ID"),
    ],
)
def test_a_bad_setting_is_named_with_advice_and_without_its_password(given, name, value, reader, advice):
    given(**{name: value})

    with pytest.raises(ImproperlyConfigured, match=f"{name}.*{advice}") as refusal:
        reader()
    assert "hunter2" not in str(refusal.value)


def test_hosts_are_read_as_people_type_them(given):
    given(NEWSDESK_HOSTS=" Web:8000, news.lan  [fd00::1]")

    assert environment.hosts()[:4] == ["web", "news.lan", "[fd00::1]", "news.example.com"]


def test_a_mail_server_is_reached_on_its_schemes_usual_port(given):
    given(NEWSDESK_EMAIL_URL="smtp+tls://me%40example.com:p%2Fw@mail.example.com", NEWSDESK_EMAIL_FROM="a@example.com")

    wanted = {
        "EMAIL_HOST_USER": "me@example.com",
        "EMAIL_HOST_PASSWORD": "p/w",
        "EMAIL_PORT": 587,
        "EMAIL_USE_TLS": True,
    }
    assert environment.mail().items() >= wanted.items()


def test_production_settings_pass_the_deployment_checks(tmp_path):
    assert "no issues" in Installation(tmp_path, **PRODUCTION).run("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.parametrize("process", ["serve", "web", "worker"])
def test_an_unsafe_setting_stops_start_up_with_one_sentence(tmp_path, process):
    with Installation(tmp_path, **PRODUCTION, NEWSDESK_METRICS_TOKEN="secret") as site:
        site.start(process)

        assert site.processes[process].wait(60) == 1
        (line,) = site.log(process).splitlines()
        assert line.startswith("NEWSDESK_METRICS_TOKEN is easy to guess")


@pytest.mark.parametrize("process", ["web", "worker", "beat"])
def test_a_process_that_could_reach_no_other_does_not_start(tmp_path, process):
    with Installation(tmp_path) as site:
        site.start(process)

        assert site.processes[process].wait(60) == 1
        assert "needs REDIS_URL" in site.log(process)


def test_every_setting_is_in_the_manual(pytestconfig):
    root = pytestconfig.rootpath
    source = "".join(path.read_text() for path in (root / "newsdesk").glob("*.py"))
    table = re.findall(r"^\| `(\w+)` \|", (root / "docs/operations.md").read_text(), re.MULTILINE)

    assert set(re.findall(r'"(NEWSDESK_\w+|\w+_URL)"', source)) <= set(table)

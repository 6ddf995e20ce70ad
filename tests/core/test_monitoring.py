import io
import logging
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from newsdesk.core import jobs
from newsdesk.core.models import Job
from newsdesk.exchange.models import Feed
from newsdesk.suggesting.models import ModelVersion
from tests.services.servers import free_port

pytestmark = pytest.mark.postgres


def test_being_alive_needs_no_database(client):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_the_site_is_ready_without_redis_but_not_without_its_tables(db, client, settings):
    settings.REDIS_URL = f"redis://127.0.0.1:{free_port()}"
    answer = client.get("/readyz")
    assert (answer.status_code, answer.json()) == (200, {"database": "ok", "broker": "unreachable"})

    MigrationRecorder.Migration.objects.filter(app="core").delete()
    assert client.get("/readyz").status_code == 503


def lose_the_database(*_):
    raise OperationalError("the database system is shutting down")


def test_a_database_that_is_away_is_worth_another_try(editor, monkeypatch):
    client = Client(raise_request_exception=False)
    client.force_login(editor)
    monkeypatch.setattr("newsdesk.core.middleware.roles_of", lose_the_database)

    answer = client.get("/")

    assert (answer.status_code, answer["Retry-After"]) == (503, "5")


def test_metrics_need_their_token(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "right"
    assert client.get("/metrics", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_metrics_show_what_waits_and_what_fails(desk, other_desk, new_article, file_under, client, settings):
    settings.METRICS_TOKEN, an_hour_ago = "right", timezone.now() - timedelta(hours=1)
    new_article(), new_article(), file_under(new_article())
    Job.objects.filter(pk=jobs.queue(desk, "train").pk).update(created=an_hour_ago)
    ModelVersion.objects.create(desk=desk, number=1, is_live=True, created=an_hour_ago)
    Feed.objects.create(desk=other_desk, url="https://example.com/feed", failures=2)

    families = text_string_to_metric_families(client.get("/metrics", headers={"Authorization": "Bearer right"}).text)
    shown = {f.name.removeprefix("newsdesk_"): {s.labels["desk"]: s.value for s in f.samples} for f in families}

    assert shown["review_queue_depth"] == shown["suggestion_queue_depth"] == {"default": 2, "aerospace": 0}
    assert shown["oldest_waiting_job_seconds"]["default"] >= 3600 > shown["oldest_waiting_job_seconds"]["aerospace"]
    assert shown["model_age_seconds"].keys() == {"default"}
    assert shown["feed_errors"] == {"default": 0, "aerospace": 1}


def test_the_request_log_says_who_asked_and_keeps_no_query(admin, editor, client_of, caplog):
    caplog.set_level(logging.INFO, "newsdesk.requests")
    client_of(admin).get(f"/manage/people/{editor.pk}/?token=hunter2")

    (line,) = caplog.records
    assert (line.user, line.path, line.status) == ("admin", f"/manage/people/{editor.pk}/", 200)
    assert line.getMessage().endswith("for 'admin' at 127.0.0.1")


def test_an_unknown_host_is_logged_with_the_setting_that_admits_it(client, caplog):
    assert client.get("/healthz", headers={"Host": "news.lan"}).status_code == 400

    (line,) = caplog.records
    assert "add 'news.lan' to NEWSDESK_HOSTS" in line.getMessage()
    assert not line.exc_info


def test_no_log_holds_a_password_link_even_if_it_is_cut_short_or_fails(admin, editor, client_of, caplog, monkeypatch):
    link = client_of(admin).get(f"/manage/people/{editor.pk}/").context["link"]
    caplog.set_level(logging.INFO, "newsdesk.requests")
    (handler,) = [handler for handler in logging.root.handlers if handler.name == "stderr"]
    monkeypatch.setattr(handler, "stream", io.StringIO())

    Client().get(link.rstrip("/"))
    monkeypatch.setattr("newsdesk.core.password_links.runs_account", lose_the_database)
    Client(raise_request_exception=False).get(link)

    assert "GET /accounts/password/<link> 301" in handler.stream.getvalue()
    assert "Service Unavailable: /accounts/password/<link>/" in handler.stream.getvalue()
    assert link.split("/")[-2] not in handler.stream.getvalue()

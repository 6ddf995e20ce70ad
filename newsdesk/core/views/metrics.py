"""Prometheus metrics. Each is read from the database when asked for, so every web process gives the same answer."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Aggregate, Count, Max, Min, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from newsdesk.articles.models import Article, SuggestionRequest
from newsdesk.core import broker
from newsdesk.core.access import Access
from newsdesk.core.models import Desk, Job
from newsdesk.exchange.models import Delivery, Feed, Webhook
from newsdesk.suggesting.models import ModelVersion


@Access.TOKEN
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    # Imported late: most installations never ask.
    from prometheus_client import CollectorRegistry, Gauge, generate_latest

    registry = CollectorRegistry()
    for name, (meaning, by_desk) in _readings().items():
        gauge = Gauge(f"newsdesk_{name}", meaning, ["desk"], registry=registry)
        for slug, value in by_desk.items():
            gauge.labels(slug).set(value)
    if settings.REDIS_URL:
        Gauge("newsdesk_broker_up", "1 if Redis answers", registry=registry).set(broker.answers())
    return HttpResponse(generate_latest(registry), content_type="text/plain; version=0.0.4; charset=utf-8")


def _readings() -> dict[str, tuple[str, dict[str, float]]]:
    now, slugs = timezone.now(), dict(Desk.objects.values_list("pk", "slug"))

    def per_desk(rows: QuerySet[Any], measure: Aggregate, desk: str = "desk") -> dict[str, Any]:
        return {
            slugs[pk]: value for pk, value in rows.filter(**{f"{desk}__in": slugs}).values_list(desk).annotate(measure)
        }

    def count(rows: QuerySet[Any], desk: str = "desk") -> dict[str, float]:
        return dict.fromkeys(slugs.values(), 0) | per_desk(rows, Count("pk"), desk)

    def age(moments: dict[str, datetime]) -> dict[str, float]:
        return {slug: (now - moment).total_seconds() for slug, moment in moments.items()}

    nothing_waits = dict.fromkeys(slugs.values(), now)
    requests, queued = SuggestionRequest.objects.all(), Job.objects.filter(state=Job.State.QUEUED)
    failed = Job.objects.filter(state=Job.State.FAILED, finished__gt=now - timedelta(days=1))
    return {
        "review_queue_depth": ("Articles that wait for an editor", count(Article.objects.waiting())),
        "suggestion_queue_depth": ("Articles that wait for a worker", count(requests, "article__desk")),
        "oldest_waiting_suggestion_seconds": (
            "How long the first of those has been due",
            age(nothing_waits | per_desk(requests.filter(due__lte=now), Min("due"), "article__desk")),
        ),
        "job_queue_depth": ("Jobs that wait for a worker", count(queued)),
        "oldest_waiting_job_seconds": (
            "How long ago the first of those was asked for",
            age(nothing_waits | per_desk(queued, Min("created"))),
        ),
        "failed_jobs": ("Jobs that failed in the last day", count(failed)),
        "model_age_seconds": (
            "How long ago the live model was trained",
            age(per_desk(ModelVersion.objects.filter(is_live=True), Max("created"))),
        ),
        "feed_errors": ("Feeds whose last poll failed", count(Feed.objects.filter(paused=False, failures__gt=0))),
        "webhook_errors": (
            "Webhooks whose last message failed",
            count(Webhook.objects.filter(paused=False, failures__gt=0)),
        ),
        "webhook_queue_depth": (
            "Messages that wait to be delivered",
            count(Delivery.objects.filter(state=Delivery.State.PENDING), "webhook__desk"),
        ),
    }

"""Keeping the daily tallies in step with the decisions, by following the event log."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from newsdesk.core.locks import lock
from newsdesk.core.models import Desk
from newsdesk.learning.models import CategoryTally, DayTally, QueueLength, TallyCursor
from newsdesk.review.models import Decision, Method

REVIEWS = (Method.SINGLE, Method.BULK, Method.COPIED)


def catch_up(desk: Desk) -> None:
    """Count again each day on which a decision was made, revised or undone since the last call."""
    cursor = TallyCursor.objects.filter(desk=desk, time_zone=desk.time_zone).first()
    last_event_id = desk.events.aggregate(last=Max("pk", default=0))["last"]
    if cursor and cursor.last_event_id == last_event_id:
        return
    if cursor:
        news = desk.events.filter(pk__gt=cursor.last_event_id, kind__in=["decision.made", "decision.undone"])
        touched = Decision.objects.filter(article__in=news.values("article_id"), method__in=REVIEWS)
        days = _days(touched, desk)
    else:
        counted = DayTally.objects.filter(desk=desk).values_list("day", flat=True).distinct()
        days = _days(Decision.objects.filter(desk=desk, method__in=REVIEWS), desk) | set(counted)
    for day in days:
        _count(desk, day)
    # A slower count that overwrote a newer one also sets the cursor back, so the next call puts it right.
    TallyCursor.objects.update_or_create(
        desk=desk, defaults={"last_event_id": last_event_id, "time_zone": desk.time_zone}
    )


def note_queue_length(desk: Desk) -> None:
    today = timezone.localdate(timezone=desk.zone)
    QueueLength.objects.update_or_create(desk=desk, day=today, defaults={"waiting": desk.articles.waiting().count()})


def _days(decisions: QuerySet[Decision], desk: Desk) -> set[date]:
    zone = desk.zone
    return {made.astimezone(zone).date() for made in decisions.values_list("created", flat=True).iterator(10_000)}


def _count(desk: Desk, day: date) -> None:
    start, end = (datetime.combine(day + timedelta(days), time(), desk.zone) for days in (0, 1))
    reviews = Decision.objects.filter(method__in=REVIEWS, voided=None)
    # A review stands until another replaces it. An amendment of one category leaves it counted.
    revised = Exists(reviews.filter(article=OuterRef("article"), pk__gt=OuterRef("pk")))
    decisions = reviews.filter(Q(is_current=True) | ~revised, desk=desk, created__gte=start, created__lt=end)
    totals: dict[tuple[int | None, int | None], Counter[str]] = defaultdict(Counter)
    judged = []
    for version, source, method, rejected, corrections, suggested, chosen in decisions.values_list(
        "model_version", "article__source", "method", "rejected", "corrections", "suggested", "categories"
    ):
        totals[version, source]["reviewed"] += 1
        # Confirming in bulk, or copying, is no verdict on the suggestions.
        if method == Method.SINGLE and not rejected and corrections is not None:
            totals[version, source].update(judged=1, unchanged=int(not corrections), corrections=corrections)
            judged.append((set(suggested), set(chosen)))
    tallies = [
        DayTally(desk=desk, day=day, model_version_id=version, source_id=source, **counts)
        for (version, source), counts in totals.items()
    ]
    by_category = _by_category(desk, day, judged)
    with transaction.atomic():
        lock(desk.pk, "tallies")
        DayTally.objects.filter(desk=desk, day=day).delete()
        DayTally.objects.bulk_create(tallies)
        CategoryTally.objects.filter(desk=desk, day=day).delete()
        CategoryTally.objects.bulk_create(by_category)


def _by_category(desk: Desk, day: date, judged: Iterable[tuple[set[str], set[str]]]) -> list[CategoryTally]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for suggested, chosen in judged:
        for key in suggested | chosen:
            counts[key]["added" if key not in suggested else "kept" if key in chosen else "dropped"] += 1
    return [CategoryTally(desk=desk, day=day, category_key=key, **count) for key, count in counts.items()]

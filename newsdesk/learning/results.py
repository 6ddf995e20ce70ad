"""What editors made of the suggestions, read from the daily tallies."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from datetime import date, datetime, timedelta
from typing import Any, Self

from django.db.models import Count, Min, Sum
from django.utils import timezone

from classifier import Tally
from newsdesk.core.models import Desk
from newsdesk.learning.models import CategoryTally, DayTally, QueueLength
from newsdesk.suggesting.models import ModelVersion
from newsdesk.taxonomy.tree import Tree

LONGEST_BY_DAY = 45


@dataclass(frozen=True, slots=True)
class Period:
    """The last `days` days, up to and including `last`."""

    last: date
    days: int

    @classmethod
    def up_to_today(cls, desk: Desk, days: int) -> Self:
        return cls(timezone.localdate(timezone=desk.zone), days)

    @property
    def span(self) -> tuple[date, date]:
        return self.last - timedelta(self.days - 1), self.last

    @property
    def step(self) -> int:
        """How many days one point of a chart stands for."""
        return 1 if self.days <= LONGEST_BY_DAY else 7

    @property
    def previous(self) -> "Period":
        return Period(self.last - timedelta(self.days), self.days)


@dataclass(frozen=True, slots=True)
class Totals:
    reviewed: int = 0
    judged: int = 0
    unchanged: int = 0
    corrections: int = 0

    @classmethod
    def sum_of(cls, parts: Iterable["Totals"]) -> Self:
        return cls(*map(sum, zip(*map(astuple, parts), strict=True)))

    @property
    def unchanged_share(self) -> float | None:
        return self.unchanged / self.judged if self.judged else None

    @property
    def corrections_per_100(self) -> float | None:
        return 100 * self.corrections / self.judged if self.judged else None


@dataclass(frozen=True, slots=True)
class Point:
    """A day, or the week that starts on it."""

    day: date
    totals: Totals
    waiting: int | None


@dataclass(frozen=True, slots=True)
class Queue:
    waiting: int
    oldest: datetime | None


def queue_of(desk: Desk) -> Queue:
    # Asked for the least id alone, PostgreSQL would walk the whole archive from its start.
    waiting = desk.articles.waiting().aggregate(count=Count("*"), first=Min("pk"))
    first = desk.articles.filter(pk=waiting["first"])
    return Queue(waiting["count"], first.values_list("received", flat=True).first())


def overall(desk: Desk, period: Period) -> Totals:
    return _totals_by("desk", desk, period).get(desk.pk, Totals())


def over_time(desk: Desk, period: Period) -> list[Point]:
    by_day = _totals_by("day", desk, period)
    lengths = dict(QueueLength.objects.filter(desk=desk, day__range=period.span).values_list("day", "waiting"))
    points = []
    for offset in range(0, period.days, period.step):
        days = [period.span[0] + timedelta(offset + day) for day in range(period.step)]
        waiting = next((lengths[day] for day in reversed(days) if day in lengths), None)
        points.append(Point(days[0], Totals.sum_of(by_day.get(day, Totals()) for day in days), waiting))
    return points


def by_version(desk: Desk, period: Period) -> list[tuple[ModelVersion, Totals]]:
    """The newest first. The live one is there even before anyone has judged its suggestions."""
    totals = _totals_by("model_version", desk, period)
    versions = desk.model_versions.filter(pk__in=totals) | desk.model_versions.filter(is_live=True)
    versions = versions.select_related("report").defer("settings")
    return [(version, totals.get(version.pk, Totals())) for version in versions]


def by_source(desk: Desk, period: Period) -> list[tuple[str, Totals]]:
    """The busiest first."""
    totals = _totals_by("source", desk, period)
    names = dict(desk.sources.filter(pk__in=totals).values_list("pk", "name"))
    return sorted(((names.get(pk, ""), each) for pk, each in totals.items()), key=lambda row: -row[1].reviewed)


def by_category(desk: Desk, period: Period, tree: Tree, keys: Iterable[str] | None = None) -> dict[str, Tally]:
    """By today's keys: suggestions that editors kept and dropped, and categories that they had to add."""
    tallies = CategoryTally.objects.filter(day__range=period.span)
    tallies = tallies.filter(desk=desk) if keys is None else tallies.filter(category_key__in=keys)
    return merged(tallies.values_list("category_key").annotate(Sum("kept"), Sum("dropped"), Sum("added")), tree)


def merged(counts: Iterable[tuple[str, int, int, int]], tree: Tree) -> dict[str, Tally]:
    """Counts under stored keys, summed under the categories that answer for them today."""
    parts = defaultdict(list)
    for key, *numbers in counts:
        if node := tree.resolve(key):
            parts[node.key].append(numbers)
    return {key: Tally(*map(sum, zip(*numbers, strict=True))) for key, numbers in parts.items()}


def _totals_by(column: str, desk: Desk, period: Period) -> dict[Any, Totals]:
    sums = [Sum(field.name) for field in fields(Totals)]
    rows = DayTally.objects.filter(desk=desk, day__range=period.span).values_list(column).annotate(*sums)
    return {value: Totals(*counts) for value, *counts in rows}

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import date
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET

from newsdesk.core.access import Access, DeskRequest
from newsdesk.learning import charts, results, tallying
from newsdesk.learning.alerts import alerts_for
from newsdesk.learning.charts import Series
from newsdesk.learning.results import Period, Point
from newsdesk.review.models import AutoFiling
from newsdesk.taxonomy.tree import tree_of

PERIODS = {"7": "7 days", "30": "30 days", "91": "3 months", "364": "12 months"}
ROWS = 10


@dataclass(frozen=True, slots=True)
class Figure:
    title: str
    hint: str
    svg: SafeString


@Access.ADMINS
@require_GET
def dashboard(request: DeskRequest) -> HttpResponse:
    desk, tree = request.desk, tree_of(request.desk)
    days = asked if (asked := request.GET.get("days", "")) in PERIODS else "30"
    period = Period.up_to_today(desk, int(days))
    tallying.catch_up(desk)
    queue = results.queue_of(desk)
    *earlier, latest = results.over_time(desk, period)
    points = [*earlier, replace(latest, waiting=queue.waiting)]
    corrected = [
        (tree.nodes[key], tally)
        for key, tally in results.by_category(desk, period, tree).items()
        if tree.nodes[key].is_active and tally.wrong + tally.missed
    ]
    context = {
        "periods": PERIODS,
        "days": days,
        "period": period,
        "alerts": alerts_for(desk),
        "auto_filing": AutoFiling.objects.filter(desk=desk).exclude(pause_reason="").first(),
        "queue": queue,
        "totals": results.Totals.sum_of(point.totals for point in points),
        "before": results.overall(desk, period.previous),
        "points": points,
        "figures": _figures(points, "day" if period.step == 1 else "week"),
        "versions": Paginator(results.by_version(desk, period), ROWS).get_page(request.GET.get("versions")),
        "sources": Paginator(results.by_source(desk, period), ROWS).get_page(request.GET.get("sources")),
        "corrected": sorted(corrected, key=lambda row: -row[1].wrong - row[1].missed)[:ROWS],
    }
    return render(request, "learning/dashboard.html", context)


def _figures(points: Sequence[Point], unit: str) -> list[Figure]:
    labels = [date(point.day, "j M") for point in points]
    unchanged = Series("unchanged", [point.totals.unchanged_share for point in points])
    corrections = Series("corrections", [point.totals.corrections_per_100 for point in points])
    reviewed = Series("reviewed", [point.totals.reviewed or None for point in points])
    waiting = Series("waiting", [point.waiting for point in points])
    return [
        Figure("Confirmed unchanged", "Higher is better.", charts.share_chart(labels, unchanged)),
        Figure("Corrections per 100 articles", "Lower is better.", charts.line_chart(labels, corrections)),
        Figure("Articles reviewed", f"Each {unit}.", charts.bar_chart(labels, reviewed)),
        Figure("The queue", f"Waiting at the end of each {unit}.", charts.line_chart(labels, waiting)),
    ]

"""The list of a desk's articles."""

from dataclasses import dataclass, replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from newsdesk.articles.models import Status
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.models import Desk
from newsdesk.core.wording import counted
from newsdesk.review import bulk, steps
from newsdesk.review.filters import FilterForm, Filters
from newsdesk.review.rows import rows_for
from newsdesk.review.views.addresses import address
from newsdesk.taxonomy.tree import tree_of

PAGE_SIZE = 50
ALWAYS_A_TAB = ("", Status.WAITING, Status.REVIEWED)


@dataclass(frozen=True, slots=True)
class Tab:
    label: str
    url: str
    count: int
    current: bool


@Access.EDITORS
@require_GET
def article_list(request: DeskRequest) -> HttpResponse:
    filters, tree = Filters.from_query(request.GET), tree_of(request.desk)
    counts = _counts(request.desk, filters)
    pages = Paginator(filters.articles(request.desk).values_list("pk", flat=True), PAGE_SIZE)
    pages.count = counts.get(filters.status, 0)
    page = pages.get_page(request.GET.get("page"))
    rows = rows_for(list(page), tree, request.user)
    context = {
        "filters": filters,
        "page": page,
        "rows": rows,
        "selectable": any(row.article.status == Status.WAITING for row in rows),
        "queue_url": address("review", replace(filters, status="")),
        "unfiltered_url": address("articles", Filters(status=filters.status)),
        "tabs": [
            Tab(label, address("articles", replace(filters, status=status)), counts.get(status, 0), current)
            for status, label in [("", "All"), *Status.choices]
            if (current := status == filters.status) or status in ALWAYS_A_TAB or status in counts
        ],
    }
    if request.htmx:
        return render(request, "review/list.html", context)
    context |= {
        "filter_form": FilterForm.showing(filters, request.desk),
        "step": steps.last_step(request.desk, request.user, tree),
    }
    return render(request, "review/articles.html", context)


@Access.EDITORS
@require_POST
def decide_selected(request: DeskRequest) -> HttpResponse:
    tokens = set(request.POST.getlist("article"))
    result = bulk.decide_listed(request.desk, request.user, tokens, rejected="reject" in request.POST)
    if not tokens:
        messages.warning(request, "Select some articles first.")
    elif left := len(tokens) - result.decided:
        messages.warning(request, f"Left {counted(left, 'article')} alone: {'; '.join(result.reasons) or 'not found'}.")
    return redirect(reverse("articles", query=request.GET))


def _counts(desk: Desk, filters: Filters) -> dict[str, int]:
    """How many articles of each status pass the other filters; the total stands under the empty status."""
    passing = replace(filters, status="").articles(desk)
    counts = dict(passing.order_by().values_list("status").annotate(count=Count("*")))
    return counts | {"": sum(counts.values())}

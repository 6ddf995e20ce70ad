"""The list of a desk's articles."""

from dataclasses import dataclass, replace

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from newsdesk.articles.models import Status
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.wording import counted
from newsdesk.review import bulk, steps
from newsdesk.review.filters import FilterForm, Filters
from newsdesk.review.listing import Count, listing
from newsdesk.review.rows import rows_for
from newsdesk.review.views.addresses import address
from newsdesk.taxonomy.tree import tree_of

ALWAYS_A_TAB = ("", Status.WAITING, Status.REVIEWED)


@dataclass(frozen=True, slots=True)
class Tab:
    label: str
    url: str
    count: Count
    current: bool


@Access.EDITORS
@require_GET
def article_list(request: DeskRequest) -> HttpResponse:
    filters, tree = Filters.from_query(request.GET), tree_of(request.desk)
    listed = listing(request.desk, filters, request.GET.get("page", ""))
    page, counts = listed.page, listed.counts
    rows = rows_for(list(page), tree, request.user)
    context = {
        "filters": filters,
        "page": page,
        "more_pages": counts[filters.status].or_more,
        "rows": rows,
        "selectable": any(row.article.status == Status.WAITING for row in rows),
        "queue_url": address("review", replace(filters, status="")),
        "unfiltered_url": address("articles", Filters(status=filters.status)),
        "tabs": [
            Tab(label, address("articles", replace(filters, status=status)), counts[status], current)
            for status, label in [("", "All"), *Status.choices]
            if (current := status == filters.status) or status in ALWAYS_A_TAB or counts[status].number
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

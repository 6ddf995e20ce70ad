from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from newsdesk.articles.models import Article
from newsdesk.articles.search.excerpts import Highlighter
from newsdesk.articles.search.matching import MAX_MATCHES, matches
from newsdesk.articles.search.query import Query, parse
from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.errors import Refusal
from newsdesk.review.filters import FilterForm, Filters
from newsdesk.review.grouping import OTHER, groups_of, in_group
from newsdesk.review.rows import rows_for
from newsdesk.taxonomy.tree import tree_of

PAGE_SIZE = 25


@Access.EDITORS
@require_GET
def search(request: DeskRequest) -> HttpResponse:
    typed, filters = request.GET.get("q", ""), Filters.from_query(request.GET)
    context = {"typed": typed, "narrowed": filters.narrows, "filter_form": FilterForm.showing(filters, request.desk)}
    try:
        if query := parse(typed):
            context |= _results(request, query, filters)
    except Refusal as refusal:
        context["problem"] = str(refusal)
    return render(request, "review/search.html", context)


def _results(request: DeskRequest, query: Query, filters: Filters) -> dict[str, Any]:
    tree, chosen = tree_of(request.desk), request.GET.get("group", "")
    among = filters.narrow(Article.objects.filter(desk=request.desk), request.desk)
    found = matches(among, query)
    # A search of its own, so that a group reaches back past the matches that were counted.
    listed = matches(in_group(among, chosen, tree), query) if chosen else found
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    rows, highlighter = rows_for(list(page), tree, request.user), Highlighter(query.terms)
    bodies = dict(Article.objects.filter(pk__in=list(page)).values_list("pk", "body"))
    node = tree.resolve(chosen)
    return {
        "total": len(found),
        "more": "+" if len(found) == MAX_MATCHES else "",
        "groups": groups_of(found, tree),
        "chosen": chosen,
        "chosen_name": node.path if node else "Other" if chosen == OTHER else "",
        "open_group": node and (node.parent_key or node.key),
        "page": page,
        "results": [
            (row, highlighter.marked(row.heading), highlighter.excerpt(bodies.get(row.article.pk, ""))) for row in rows
        ],
    }

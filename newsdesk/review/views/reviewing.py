"""The queue, and an article's page."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_GET, require_http_methods

from newsdesk.core.access import Access, DeskRequest
from newsdesk.review import claims
from newsdesk.review.views.actions import Press
from newsdesk.review.views.addresses import address
from newsdesk.review.views.rendering import Screen
from newsdesk.taxonomy.tree import tree_of

A_DAY = 24 * 3600


@Access.EDITORS
@require_GET
def review(request: DeskRequest) -> HttpResponse:
    screen = Screen(request)
    if article_id := screen.queue.claim_next():
        return redirect(address("article", screen.filters, article_id))
    return screen.page(screen.empty_sheet(), None)


@Access.EDITORS
@require_http_methods(["GET", "POST"])
def article(request: DeskRequest, article_id: int) -> HttpResponse:
    screen = Screen(request)
    opened = screen.article(article_id)
    if request.method == "POST":
        return Press(screen, opened).answer()
    claims.claim(article_id, request.user)
    claims.release_others(request.user, article_id)
    return screen.page(screen.sheet(opened), opened)


@Access.EDITORS
@require_GET
@cache_control(max_age=A_DAY)
def findable_categories(request: DeskRequest) -> HttpResponse:
    """Pages ask with the tree's stamp in the address, so a browser fetches this once for each change."""
    nodes = tree_of(request.desk).active
    found = [{"key": n.key, "name": n.name, "parent": n.parent_name, "aliases": n.aliases} for n in nodes]
    return JsonResponse(found, safe=False)

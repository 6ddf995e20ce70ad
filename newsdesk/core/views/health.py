import sys

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from django.views.decorators.cache import never_cache

from newsdesk import home
from newsdesk.core import broker
from newsdesk.core.access import Access
from newsdesk.core.errors import DATABASE_OUTAGES


@Access.PUBLIC
@never_cache
def alive(request: HttpRequest) -> HttpResponse:
    """Asks nothing of the database: restarting the site would not bring that back."""
    return JsonResponse({"status": "ok"})


@Access.PUBLIC
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """Whether to send editors here. They can work without Redis, so its state is only reported."""
    try:
        database = "ok" if home.tables_are_current() else "needs migrating"
    except DATABASE_OUTAGES:
        database = "unreachable"
    queue = "embedded" if not settings.REDIS_URL else "ok" if broker.answers() else "unreachable"
    return JsonResponse({"database": database, "broker": queue}, status=200 if database == "ok" else 503)


def server_error(request: HttpRequest) -> HttpResponse:
    """A database that is away or full is worth trying again, and clients are told so."""
    if isinstance(sys.exception(), DATABASE_OUTAGES):
        return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "5"})
    return defaults.server_error(request)

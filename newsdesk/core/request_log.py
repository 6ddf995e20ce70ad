"""One log line for each request, with its parts as fields."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.utils.encoding import escape_uri_path

from newsdesk.core.guessing import address_of

log = logging.getLogger("newsdesk.requests")
LINE = "%(method)s %(path)s %(status)s in %(milliseconds)s ms, for %(user)r at %(address)s"
PROBES = {"/healthz", "/readyz", "/metrics"}


def log_requests(get_response: Callable[[Any], HttpResponse]) -> Callable[[Any], HttpResponse]:
    def logged(request: Any) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        if log.isEnabledFor(logging.INFO) and not (request.path in PROBES and response.status_code == 200):
            fields = {
                "method": request.method,
                # Without the query string, which may hold a token.
                "path": escape_uri_path(request.path),
                "status": response.status_code,
                "milliseconds": round((time.perf_counter() - started) * 1000),
                # Only if the request has looked them up already: logging must not need the database.
                "user": getattr(vars(request).get("_cached_user"), "username", ""),
                "address": address_of(request),
            }
            log.info(LINE, fields, extra=fields)
        return response

    return logged

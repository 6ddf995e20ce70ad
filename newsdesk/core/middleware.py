"""Gives each request its desk, and holds it to the view's access rule."""

import re
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import set_script_prefix
from django.utils import timezone
from django.utils.cache import patch_cache_control

from newsdesk.core.access import Access, may_open, rule_of
from newsdesk.core.desks import roles_of
from newsdesk.core.errors import Refusal
from newsdesk.core.models import Desk

DESK_PREFIX = re.compile(r"/desks/([-\w]+)(/.*)")


class DeskMiddleware:
    """The desk is in the address, not the session, so tabs on two desks cannot cross."""

    def __init__(self, get_response: Callable[[Any], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        request.named_desk = None
        if prefixed := DESK_PREFIX.fullmatch(request.path_info):
            request.named_desk, request.path_info = prefixed.groups()
        request.roles = roles_of(request.user) if request.user.is_authenticated else {}
        by_slug = {desk.slug: desk for desk in request.roles}
        if request.named_desk:
            request.desk = by_slug.get(request.named_desk)
        else:
            request.desk = by_slug.get(Desk.DEFAULT_SLUG) or next(iter(request.roles), None)
        request.role = request.roles.get(request.desk)
        if request.desk is None:
            return self.get_response(request)
        set_script_prefix(request.desk.prefix)
        try:
            with timezone.override(request.desk.zone):
                response = self.get_response(request)
        finally:
            set_script_prefix("/")
        patch_cache_control(response, private=True)
        return response

    def process_view(self, request: Any, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        if request.named_desk and not request.desk and request.user.is_authenticated:
            raise Http404
        if may_open(request, view):
            return _refusal_for_size(request, view)
        if not request.user.is_authenticated:
            # A script must not take the sign-in page for the answer that it asked for.
            return HttpResponse(status=401) if request.htmx else redirect_to_login(request.get_full_path())
        if request.desk is None and rule_of(view) is not Access.SUPERUSERS:
            raise PermissionDenied("You have not been given a role yet. Ask an admin to add you.")
        raise PermissionDenied("This page is for admins.")

    def process_exception(self, request: Any, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        if request.htmx:
            return HttpResponse(str(exception), content_type="text/plain; charset=utf-8", status=422)
        return render(request, "refused.html", {"reason": str(exception)}, status=422)


def _refusal_for_size(request: Any, view: Callable[..., Any]) -> HttpResponse | None:
    """Said before the body is read. Django limits a form's fields, but would write files of any size to disk."""
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE if rule_of(view) is Access.PUBLIC else settings.MAX_REQUEST_BYTES
    size = request.META.get("CONTENT_LENGTH", "")
    if not size.isdecimal() or int(size) <= limit:
        return None
    return render(request, "refused.html", {"reason": f"A request can hold at most {limit // 2**20} MB."}, status=413)

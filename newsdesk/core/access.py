"""Who may open a view. Every view states its rule; one without a rule is closed to everybody."""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from newsdesk.core.models import Desk, Role, User

View = TypeVar("View", bound=Callable[..., Any])


class DeskRequest(HttpRequest):
    """A request from a signed-in member of a desk."""

    user: User
    desk: Desk
    role: Role
    roles: dict[Desk, Role]
    htmx: HtmxDetails


class Access(Enum):
    """A rule, used as a view's outermost decorator: `@Access.ADMINS`."""

    PUBLIC = "anyone"
    TOKEN = "the view checks a token itself"
    SIGNED_IN = "anyone who is signed in, with or without a desk"
    EDITORS = "the desk's editors and admins"
    ADMINS = "the desk's admins"
    SUPERUSERS = "admins of every desk"

    def __call__(self, view: View) -> View:
        view.access = self  # type: ignore[attr-defined]
        return view


def rule_of(view: Callable[..., Any]) -> Access | None:
    return getattr(view, "access", None)


def may_open(request: DeskRequest, view: Callable[..., Any]) -> bool:
    match rule_of(view):
        case Access.PUBLIC | Access.TOKEN:
            return True
        case Access.SIGNED_IN:
            return request.user.is_authenticated
        case Access.EDITORS:
            return request.role is not None
        case Access.ADMINS:
            return request.role is Role.ADMIN
        case Access.SUPERUSERS:
            return request.user.is_superuser
    return False

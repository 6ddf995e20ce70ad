"""Where people land, and the guide that leads a new desk's admin through setting it up."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import SimpleLazyObject

from newsdesk.core.access import Access, DeskRequest
from newsdesk.core.models import Desk, Role, User
from newsdesk.learning.examples import peoples_decisions
from newsdesk.taxonomy.tree import tree_of


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    title: str
    is_done: bool


@Access.EDITORS
def home(request: DeskRequest) -> HttpResponse:
    desk = request.desk
    is_new = request.role is Role.ADMIN and not (desk.is_set_up or desk.is_demo)
    return redirect("guide" if is_new and not desk.articles.waiting().exists() and _next_step(desk) else "review")


@Access.ADMINS
def guide(request: DeskRequest) -> HttpResponse:
    desk = request.desk
    if request.method == "POST":
        Desk.objects.filter(pk=desk.pk).update(is_set_up=True)
        return redirect("review")
    request.session["guided"] = True
    context = {
        "steps": _steps(desk),
        "next_step": _next_step(desk),
        "category_count": len(tree_of(desk).active),
        "has_model": desk.model_versions.filter(is_live=True).exists(),
    }
    return render(request, "core/guide.html", context)


def guide_reminder(request: HttpRequest) -> dict[str, Any]:
    """For the admin pages that the guide sends people to: the way back to it."""
    desk = getattr(request, "desk", None)
    if not desk or desk.is_set_up or not request.session.get("guided"):
        return {}
    return {"step_to_remind_of": SimpleLazyObject(lambda: _next_step(desk))}


def _steps(desk: Desk) -> list[Step]:
    return [
        Step("categories", "Set up your categories", bool(tree_of(desk).active)),
        Step("archive", "Bring your archive", peoples_decisions(desk).exists()),
        Step("sources", "Connect your sources", desk.feeds.exists() or desk.tokens.exists()),
        Step("colleagues", "Add your colleagues", _has_colleagues(desk)),
    ]


def _has_colleagues(desk: Desk) -> bool:
    return User.objects.filter(Q(memberships__desk=desk) | Q(is_superuser=True)).distinct().count() > 1


def _next_step(desk: Desk) -> Step | None:
    return next((step for step in _steps(desk) if not step.is_done), None)

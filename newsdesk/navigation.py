"""The menus. A link is shown only to people whom its view lets in."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.functional import SimpleLazyObject

from newsdesk.core.access import DeskRequest, may_open

MAIN = {"Review": "review", "Articles": "articles", "Search": "search", "Try it": "try-it", "Manage": "dashboard"}
MANAGE = {
    "How it goes": {"Dashboard": "dashboard", "Second look": "second-look"},
    "Filing": {
        "Categories": "categories",
        "Models": "models",
        "Classifier": "classifier-settings",
        "Tuning": "tuning",
        "Auto-filing": "auto-filing",
    },
    "In and out": {"Import": "imports", "Sources": "sources", "Webhooks": "webhooks", "API tokens": "tokens"},
    "Newsroom": {"People": "people", "Settings": "desk-settings", "Desks": "desks", "Background work": "jobs"},
}


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    current: bool


def navigation(request: HttpRequest) -> dict[str, Any]:
    if not getattr(request, "desk", None):
        return {}
    page: DeskRequest = request  # type: ignore[assignment]
    return {
        "main_menu": SimpleLazyObject(lambda: _main_menu(page)),
        "manage_menu": SimpleLazyObject(lambda: _manage_menu(page)),
    }


def _main_menu(request: DeskRequest) -> list[Link]:
    return [Link(label, url, request.path.startswith(url)) for label, url in _open_to(request, MAIN).items()]


def _manage_menu(request: DeskRequest) -> dict[str, list[Link]]:
    groups = {heading: _open_to(request, pages) for heading, pages in MANAGE.items()}
    above = (url for pages in groups.values() for url in pages.values() if request.path.startswith(url))
    current = max(above, key=len, default="")
    return {
        heading: [Link(label, url, url == current) for label, url in pages.items()] for heading, pages in groups.items()
    }


def _open_to(request: DeskRequest, pages: dict[str, str]) -> dict[str, str]:
    urls = {}
    for label, name in pages.items():
        url = reverse(name)
        # Someone with one desk need not learn the word. Settings leads to the second.
        if name == "desks" and len(request.roles) == 1 and request.path != url:
            continue
        if may_open(request, resolve(url.removeprefix(request.desk.prefix)).func):
            urls[label] = url
    return urls

"""Times every admin page on the desk that `benchmarks.newsroom` built, against a budget of 300 ms."""

import argparse
import re
import statistics
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import requests

from benchmarks.site import milliseconds, serving, session_of, start_django, summary

BUDGET = 300
PART = re.compile(r"<(?:\w+:)?(\w+)>")
# The same pages, asked for more.
VARIANTS = ["manage/?days=91", "manage/?days=364", "manage/second-look/?page=2"]


def routes(patterns: Sequence[Any], above: str = "") -> Iterator[str]:
    for entry in patterns:
        if hasattr(entry, "url_patterns"):
            yield from routes(entry.url_patterns, above + str(entry.pattern))
        else:
            yield above + str(entry.pattern)


def samples() -> dict[str, object]:
    """The record behind each variable part of an address: the largest category, and the newest of the others."""
    from django.apps import apps
    from django.db.models import Count

    from newsdesk.review.models import Filing

    names = {"version": "modelversion", "person": "user"}
    newest = {
        model._meta.model_name: model._default_manager.order_by("-pk").values_list("pk", flat=True).first()
        for model in apps.get_models()
    }
    largest = Filing.objects.values_list("category").annotate(size=Count("*")).order_by("-size")[0][0]
    found = newest | {part: newest[model] for part, model in names.items()}
    return {f"{name}_id": pk for name, pk in found.items() if pk} | {"category_key": largest}


def main(times: int) -> None:
    from django.urls import get_resolver

    values, slow, skipped = samples(), [], []
    pages = [route for route in routes(get_resolver().url_patterns) if route.startswith("manage/")] + VARIANTS
    with serving() as site, requests.Session() as admin:
        admin.cookies["sessionid"] = session_of("admin")
        admin.get(f"{site}/accounts/login/")
        for route in pages:
            if not values.keys() >= set(PART.findall(route)):
                skipped.append(route)
                continue
            url = f"{site}/{PART.sub(lambda part: str(values[part[1]]), route)}"
            first = admin.get(url, allow_redirects=False)
            # Actions take only a POST, or lead to a page that is timed by itself.
            if first.status_code in (302, 405):
                continue
            durations = milliseconds(lambda url=url: admin.get(url), times)
            status = "" if first.ok else f"   status {first.status_code}"
            print(f"{route:58} first {first.elapsed.total_seconds() * 1000:5.0f} ms   {summary(durations)}{status}")
            if statistics.median(durations) > BUDGET or first.status_code >= 500:
                slow.append(route)
    print(f"\nThe desk has no record for: {', '.join(skipped) or 'none'}")
    if slow:
        sys.exit(f"Over {BUDGET} ms, or failing: {', '.join(slow)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=20, help="requests for each page, after the first")
    arguments = parser.parse_args()
    start_django()
    main(max(2, arguments.times))

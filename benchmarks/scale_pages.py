"""Prints, as JSON, what `benchmarks.scale` needs to visit an installation: sessions, a token and addresses."""

import json
from urllib.parse import urlencode

from benchmarks.newsroom import EDITORS
from benchmarks.site import session_of, start_django

SEARCHES = ["the", "oil", "wheat export", '"interest rates"', "quant*", "zeppelin"]


def addresses() -> dict[str, str]:
    """By a name that is the same on every desk. Those that turn out to be no page are dropped by the caller."""
    from django.db.models import Count

    from newsdesk.core.desks import default_desk
    from newsdesk.review.models import Filing
    from tests.test_access import MEMBERS_ONLY, PART

    desk = default_desk()
    sizes = Filing.objects.values_list("category", flat=True).annotate(size=Count("pk")).order_by("-size", "category")
    largest, *_, smallest = sizes
    parts = {
        "article_id": desk.articles.filter(status="reviewed").latest("pk").pk,
        "category_key": largest,
        "import_id": desk.imports.latest("pk").pk,
        "person_id": desk.memberships.latest("pk").user_id,
        "version_id": desk.model_versions.get(is_live=True).pk,
    }
    # An export of everything is a download, which takes as long as the archive is.
    routes = [r for r in MEMBERS_ONLY if set(PART.findall(r)) <= parts.keys() and r != "articles/export/"]
    pages = {f"/{route}": "/" + PART.sub(lambda part: str(parts[part[1]]), route) for route in routes}
    filters = {
        "": {},
        "large category": {"category": largest},
        "small category": {"category": smallest},
        "source": {"source": desk.sources.get(name="Source 1").pk},
        "rare source": {"source": desk.sources.get(name="Source 200").pk},
        "dates": {"since": "2022-02-01", "until": "2022-02-28"},
        "page 50": {"page": 50},
    }
    for status in ("waiting", "reviewed"):
        for name, query in filters.items():
            pages[f"/articles/ {status} {name}"] = f"/articles/?{urlencode(query | {'status': status})}"
    return pages | {f"/search/ {words}": f"/search/?{urlencode({'q': words})}" for words in SEARCHES}


if __name__ == "__main__":
    start_django()
    from newsdesk.core.desks import default_desk
    from newsdesk.learning.tallying import catch_up

    catch_up(default_desk())
    editors = [session_of(f"editor-{number}") for number in range(EDITORS)]
    print(json.dumps({"admin": session_of("admin"), "editors": editors, "pages": addresses()}))

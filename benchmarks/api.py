"""The API over HTTP, against `newsdesk serve`, with newswire-length articles that the model has not seen.

    NEWSDESK_HOME=/a/copy/of/the/large/desk NEWSDESK_SHARED=../shared python -m benchmarks.api

The environment names a desk that `benchmarks.newsroom` has built; this adds articles to it. With `REDIS_URL`, start
the workers first. Targets: suggest for one article within 20 ms; a posted article reviewable within a second; 300
articles a second from intake to stored suggestions.
"""

import argparse
import http.client
import json
import subprocess
import time
from typing import Any

from benchmarks.newsroom import Stories
from benchmarks.site import MANAGE, milliseconds, serving, start_django, summary

BATCH_SIZE = 500


class Api:
    def __init__(self, address: str, token: str) -> None:
        self.connection = http.client.HTTPConnection(address.removeprefix("http://"))
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, path: str, body: Any = None) -> bytes:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, f"/api/v1/{path}", content, self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} was answered with {response.status}: {answer[:300]!r}")
        return answer


def main(articles: int, times: int) -> None:
    start_django()
    from django.db.models import Count

    from newsdesk.core.desks import default_desk
    from newsdesk.core.models import Event

    desk = default_desk()
    present = desk.articles.count()
    stories = Stories(seed=present + 1)
    supply = iter([stories.make(present + number) for number in range(articles + 2 * times + 2000)])
    token = subprocess.check_output([*MANAGE, "create_token", "admin", "--rate", "1000000"], text=True).strip()
    largest = desk.categories.annotate(size=Count("filings")).latest("size")
    recently = Event.objects.latest("pk").pk - 200

    def take(count: int) -> list[dict[str, Any]]:
        return [next(supply) for _ in range(count)]

    with serving() as address:
        api = Api(address, token)
        print(f"{present:,} articles, {desk.categories.count()} categories")
        print(f"{'first suggest after start':40}{milliseconds(lambda: api.call('suggest', take(1)), 1)[0]:13.1f} ms")
        _wait_for_suggestions()
        snippets = [{"title": story["title"], "body": story["body"][:200]} for story in take(100)]
        for label, action, count in [
            ("suggest, one article", lambda: api.call("suggest", take(1)), times),
            ("group 100 snippets", lambda: api.call("group", snippets), 20),
            ("post one, until its suggestions are in", lambda: _post(api, take(1)), times // 4),
            ("read 100 articles", lambda: api.call(f"articles?status=waiting&cursor={present - 500}"), 20),
            ("read an article by its id", lambda: api.call(f"articles?id=story-{present // 2}"), 20),
            ("read 100 of a category", lambda: api.call(f"articles?category={largest.key}"), 20),
            ("read 100 changes", lambda: api.call(f"changes?cursor={recently}"), 20),
            ("read the categories", lambda: api.call("categories"), 20),
            ("Atom feed of a large parent", lambda: api.call(f"feeds/{largest.parent_id or largest.key}.atom"), 20),
        ]:
            print(f"{label:40}{summary(milliseconds(action, count))}")
        [suggesting] = milliseconds(lambda: api.call("suggest", take(1000)), 1)
        print(f"{'suggest, 1,000 at once':40}{1_000_000 / suggesting:13.0f} a second")
        [posting] = milliseconds(lambda: _post(api, take(articles)), 1)
        print(f"{f'{articles:,} from intake to suggestions':40}{1000 * articles / posting:13.0f} a second")


def _post(api: Api, stories: list[dict[str, Any]]) -> None:
    from newsdesk.suggesting.models import SuggestionSet

    batches = (stories[start : start + BATCH_SIZE] for start in range(0, len(stories), BATCH_SIZE))
    keys = [receipt["key"] for batch in batches for receipt in json.loads(api.call("articles", batch))]
    _wait_for_suggestions()
    stored = SuggestionSet.objects.filter(article__desk__slug="default", article__key=keys[-1], failure="")
    if not stored.exists():
        raise RuntimeError("The worker stored no suggestions.")


def _wait_for_suggestions() -> None:
    from newsdesk.articles.models import SuggestionRequest

    while SuggestionRequest.objects.exists():
        time.sleep(0.01)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=5000, help="how many to post in batches")
    parser.add_argument("--times", type=int, default=200, help="how often to time the single calls")
    arguments = parser.parse_args()
    main(arguments.articles, arguments.times)

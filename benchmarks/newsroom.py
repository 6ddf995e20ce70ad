"""A large desk for the other benchmarks, built through the product's own services from the shared corpora.

    NEWSDESK_HOME=/some/folder NEWSDESK_SHARED=../shared python -m benchmarks.newsroom --articles 100000

It fills the database that the environment names, and adds only what is missing from the size asked for. Texts are
real articles with a random quarter of their words left out, so that no two are duplicates. Labels are the real ones,
with the largest split at random to reach the number of categories: fit for timing, not for accuracy.
"""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.site import start_django

CORPORA = ("reuters", "allsides", "arxiv", "digitalgov")
PARENTS = 20
SOURCES = 200
EDITORS = 20
FIRST_ARCHIVE = 15_000


class Stories:
    def __init__(self, categories: int = 500, seed: int = 0) -> None:
        self.random = random.Random(seed)
        shared = Path(os.environ["NEWSDESK_SHARED"])
        files = (shared / "corpora" / corpus / "train.jsonl" for corpus in CORPORA)
        self.real = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
        sizes = Counter(label for story in self.real for label in story["categories"])
        parts = Counter(dict.fromkeys(sizes, 1))
        while parts.total() < categories - PARENTS:
            parts[max(sizes, key=lambda label: sizes[label] / parts[label])] += 1
        self.paths = {
            label: [f"Section {at % PARENTS + 1} > {label.replace(' > ', ' ')} {at}.{n}" for n in range(parts[label])]
            for at, label in enumerate(sizes)
        }

    def make(self, number: int) -> dict[str, Any]:
        real = self.random.choice(self.real)
        words = [word for word in real["body"][:2000].split(" ") if self.random.random() > 0.25]
        return {
            "id": f"story-{number}",
            "title": real["title"],
            "body": " ".join(words),
            "source": f"Source {int(SOURCES * self.random.random() ** 3) + 1}",
            "published": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(1_640_000_000 + 300 * number)),
            "categories": [self.random.choice(self.paths[label]) for label in real["categories"]],
        }


def build(articles: int, categories: int) -> None:
    """An archive, then up to 10,000 articles reviewed over 90 days, then up to 20,000 that wait with suggestions."""
    from newsdesk.core.desks import default_desk
    from newsdesk.learning.tallying import catch_up
    from newsdesk.learning.training import train_now
    from newsdesk.taxonomy.adding import add_paths

    desk = default_desk()
    present = desk.articles.count()
    stories = Stories(categories, seed=present)
    supply = (stories.make(number) for number in range(present, articles))
    if present:
        _import(supply)
        return
    add_paths(desk, (path.split(" > ") for paths in stories.paths.values() for path in paths))
    reviewed, waiting = min(articles // 10, 10_000), min(articles // 5, 20_000)
    archived = articles - reviewed - waiting
    _import(islice(supply, min(archived, FIRST_ARCHIVE)))
    _say(train_now(desk).outcome)
    _import(islice(supply, max(archived - FIRST_ARCHIVE, 0)))
    to_review = list(islice(supply, reviewed))
    _import(iter(to_review), for_review=True)
    _review(to_review)
    _import(supply, for_review=True)
    catch_up(desk)


def _import(stories: Iterator[dict[str, Any]], *, for_review: bool = False) -> None:
    from newsdesk.core.desks import default_desk
    from newsdesk.exchange.imports.importing import import_file
    from newsdesk.suggesting.worker import suggest_next_batch

    while part := list(islice(stories, 50_000)):
        with tempfile.TemporaryFile() as file:
            file.writelines(json.dumps(story).encode() + b"\n" for story in part)
            file.seek(0)
            import_file(default_desk(), file, "stories.jsonl", for_review=for_review)
        _say(f"Imported {len(part):,}")
    while suggest_next_batch() is not None:
        pass


def _review(stories: list[dict[str, Any]]) -> None:
    from django.utils import timezone

    from newsdesk.core.desks import default_desk
    from newsdesk.core.models import Membership, Role, User
    from newsdesk.review.decisions import Verdict, decide_many
    from newsdesk.review.models import Decision, Method
    from newsdesk.suggesting.models import SuggestionSet
    from newsdesk.taxonomy.tree import tree_of

    desk = default_desk()
    User.objects.create_superuser("admin")
    editors = [User.objects.create_user(f"editor-{number}") for number in range(EDITORS)]
    Membership.objects.bulk_create(Membership(desk=desk, user=editor, role=Role.EDITOR) for editor in editors)
    keys = {node.path: node.key for node in tree_of(desk).active}
    truth = {story["id"]: [keys[path] for path in story["categories"]] for story in stories}
    sets = SuggestionSet.objects.order_by("article").values_list("article", "article__external_id", "pk")
    verdicts = [Verdict(article, 1, truth[story], suggestion_set_id=shown) for article, story, shown in sets]
    for day in range(90):
        made = decide_many(desk, verdicts[day::90], editors[day % EDITORS], Method.SINGLE)
        Decision.objects.filter(pk__in=[one.pk for one in made]).update(created=timezone.now() - timedelta(89 - day))
    _say(f"Reviewed {len(verdicts):,}")


def _say(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--categories", type=int, default=500)
    arguments = parser.parse_args()
    start_django()
    build(arguments.articles, arguments.categories)

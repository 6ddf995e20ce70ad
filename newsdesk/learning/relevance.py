"""The second model, which flags articles that are not for this desk."""

from dataclasses import replace

import classifier
from classifier import Category, Example, Settings
from classifier.inputs import Progress
from newsdesk.articles.models import Status
from newsdesk.core.models import Desk
from newsdesk.learning.examples import Corpus, read_texts
from newsdesk.suggesting.versions import OFF_TOPIC

# Of each kind: rejected, and filed.
MIN_ARTICLES = 10
MAX_REJECTED = 5000
# Only the newest filed articles: they came the same way as the rejected ones, which an old archive did not.
FILED_FOR_EACH_REJECTED = 10
MAX_FILED = 20_000


def train_relevance(desk: Desk, filed: Corpus, settings: Settings, progress: Progress) -> "classifier.Model | None":
    """Rejected articles against filed ones, once there are enough of both."""
    newest = desk.articles.filter(status=Status.REJECTED).order_by("-pk").values_list("pk", flat=True)
    rejected = sorted(newest[:MAX_REJECTED])
    if min(len(rejected), len(filed.examples)) < MIN_ARTICLES:
        return None
    kept = filed.examples[-min(MAX_FILED, FILED_FOR_EACH_REJECTED * len(rejected)) :]
    examples = [Example(example.document, frozenset(), group=example.group) for example in kept]
    # Editors also reject a second copy of a story that they filed, which says nothing about its subject.
    filed_groups = {example.group for example in filed.examples}
    examples += [
        Example(document, frozenset({OFF_TOPIC}), group=group)
        for _, (document, group) in sorted(read_texts(desk, rejected).items())
        if group not in filed_groups
    ]
    if len(examples) - len(kept) < MIN_ARTICLES:
        return None
    cautious = replace(settings, preference="fewer_wrong", best_guess=False, category_names=False, recency=0)
    return classifier.train(examples, [Category(OFF_TOPIC, "Not for us")], cautious, progress)

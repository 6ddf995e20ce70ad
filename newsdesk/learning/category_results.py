"""One category's cross-validated results in the live version, under today's tree."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from classifier import Tally
from newsdesk.core.models import Desk
from newsdesk.learning.findings import MOST_CONFUSIONS
from newsdesk.learning.quality import Quality, live_reports
from newsdesk.suggesting.versions import suggest_again
from newsdesk.taxonomy.models import Category
from newsdesk.taxonomy.tree import Node, Tree


@dataclass(frozen=True, slots=True)
class Confusion:
    other: Node
    # How often this category was suggested where editors chose the other, and the reverse.
    instead_of: int
    lost_to: int


@dataclass(frozen=True, slots=True)
class CategoryResults:
    quality: Quality
    confusions: list[Confusion]
    # What each of `findings.THRESHOLDS` would give.
    curve: list[Tally]
    model_threshold: float
    # The names of the categories whose results are added up here, having been merged since the version was trained.
    parts: list[str]

    def at(self, percent: int) -> Tally:
        return self.curve[percent - 1]


def results_of(desk: Desk, tree: Tree, category: Node) -> CategoryResults | None:
    in_live = live_reports(desk).filter(version__report__isnull=False)
    reports = in_live.filter(category_key__in=tree.own_keys(category.key)).select_related("version__report")
    if not reports:
        return None
    quality = Quality(*map(sum, zip(*((each.right, each.wrong, each.missed) for each in reports), strict=True)))
    curve = []
    for step in zip(*(each.reached for each in reports), strict=True):
        right, wrong = map(sum, zip(*step, strict=True))
        curve.append(Tally(right, wrong, quality.examples - right))
    instead_of = _by_category([each.suggested_instead_of for each in reports], tree)
    lost_to = _by_category([each.lost_to for each in reports], tree)
    confusions = [
        Confusion(other, instead_of[other], lost_to[other])
        for other, _ in (instead_of + lost_to).most_common(MOST_CONFUSIONS)
        if other is not category
    ]
    parts = sorted(tree.nodes[each.category_key].name for each in reports) if len(reports) > 1 else []
    return CategoryResults(quality, confusions, curve, reports[0].version.report.threshold, parts)


@transaction.atomic
def set_threshold(desk: Desk, key: str, threshold: float | None) -> None:
    """Overrule the model's threshold for a category or, with `None`, go back to it."""
    category = Category.objects.get(desk=desk, key=key)
    category.threshold = threshold
    category.save(update_fields=["threshold"])
    suggest_again(desk)


def _by_category(counts: list[dict[str, int]], tree: Tree) -> Counter[Node]:
    total: Counter[Node] = Counter()
    for by_key in counts:
        for key, count in by_key.items():
            if (node := tree.resolve(key)) and not node.retired:
                total[node] += count
    return total
